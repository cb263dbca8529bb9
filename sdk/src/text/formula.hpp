#pragma once

#include "text/syntax.hpp"

#include <string>
#include <string_view>
#include <vector>

// The infix arithmetic inside `expr`, as typed. Its names are looked up later.

namespace rowflow::detail {

inline constexpr int kMaxFormulaTerms = 512;
inline constexpr int kMaxFormulaNesting = 32;
inline constexpr int kMaxNeighbourDistance = 7;

struct FormulaTerm {
  enum Kind { number, name, call };

  /// What follows a dot, as in `v.hue`.
  struct Member {
    std::string word;
    std::size_t offset = 0;
  };

  Kind kind = number;
  std::size_t offset = 0; ///< In the chain's text.
  /// A name in lower case, a function, or an operator such as `<=`. Negation is `negate`.
  std::string word{};
  double value = 0;
  std::vector<int> operands{}; ///< The numbers of earlier terms.
  bool is_neighbour = false;
  int dx = 0;
  int dy = 0;
  std::vector<Member> members{};
};

/// Each term comes after its operands, so the last is the result.
using Formula = std::vector<FormulaTerm>;

/// `text` lies at `offset` in the source, which errors point into.
Formula parse_formula(std::string_view text, const ChainSource& source, std::size_t offset);

/// For a text of our own.
inline Formula parse_formula(const std::string& text) { return parse_formula(text, {text, ""}, 0); }

bool has_name(const std::vector<Formula>& formulas, std::string_view name);

/// The piped image.
inline constexpr std::string_view kPipedName = "v";
/// The other names that every expression has.
inline constexpr std::string_view kPlainTerms[] = {"x",     "y",     "width", "height",
                                                   "black", "white", "last"};
/// Whether it is any of those.
bool is_formula_term(std::string_view name);

/// `and`, `or` and `not`, which nothing else can be called.
bool is_formula_keyword(std::string_view name);

} // namespace rowflow::detail
