#pragma once

#include "graph/graph.hpp"
#include "text/formula.hpp"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

// From the texts of `expr`, or of an operator that is defined by one, to nodes.

namespace rowflow::detail {

inline constexpr std::size_t kMaxExpressionParameters = 32;
/// Images in all their forms, and statistics.
inline constexpr std::size_t kMaxExpressionInputs = 8;
/// Of one channel each, in all the windows of an expression.
inline constexpr int kMaxNeighbourRows = 60;

struct Computation {
  std::vector<Formula> formulas; ///< One, or those of R, G and B.
  std::map<std::string, Named> names{};
  std::map<std::string, double> parameters{};
  std::optional<Format> format{};
  Border border = Border::replicate;
  bool makes_new_levels = false; ///< As for a `SampleFunction`. A condition always does.
  /// It works on the U and V of YUV too, in which `black` is neutral.
  bool is_on_chroma = false;
  bool sees_holes = false; ///< If not, a hole in what it reads gives a hole.
};

/// For an operator's own text.
Computation computing(const std::string& text,
                      const std::map<std::string, const Value*>& images = {},
                      std::map<std::string, double> parameters = {});

const Value& add_computation(Graph& graph, const Computation& computation, const Value& piped);

/// The format of the result, with no `format=`. `colours` are the names of images in colour.
Format computed_format(const std::vector<Formula>& formulas, Format piped,
                       const std::set<std::string>& colours);

} // namespace rowflow::detail
