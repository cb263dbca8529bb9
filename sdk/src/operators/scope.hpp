#pragma once

#include "operators/script.hpp"
#include "text/syntax.hpp"

#include <string>
#include <vector>

namespace rowflow::detail {

/// Checks the names of a chain as its statements are read.
class Scope {
public:
  Scope(const ChainSource& source, const std::vector<StatementSyntax>& typed);

  [[nodiscard]] bool has(std::string_view name) const;
  /// For a name whose image is read. Throws if it has none.
  void use_image(const std::string& name, std::size_t offset);
  /// Checks each name in an expression, and adds those of statements to the stage's mentions.
  void check_terms(const Formula& formula, Stage& stage);

  /// Before the stages of the statement with this number.
  void begin(std::size_t number);
  /// After them.
  void define(const Script& script);
  /// After the last statement.
  void check_all_used() const;

  /// The error sentences for a word that is no name here, with the nearest of the names and `more`.
  [[nodiscard]] std::string unknown(std::string_view what, const std::string& word,
                                    std::vector<std::string_view> more = {}) const;

private:
  struct Defined {
    std::string name;
    std::size_t offset = 0;
    bool is_used = false; ///< Or its statement has a result of its own for the caller.
    bool is_tensor = false;
    std::vector<std::string> fields{};
  };

  [[nodiscard]] const Defined* find(std::string_view name) const;
  void check_members(const FormulaTerm& term, const std::vector<std::string>& fields) const;

  const ChainSource& source_;
  const std::vector<StatementSyntax>& typed_;
  std::size_t number_ = 0;
  std::vector<Defined> defined_;
};

} // namespace rowflow::detail
