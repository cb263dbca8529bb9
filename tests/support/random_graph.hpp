#pragma once

#include "support/random.hpp"

#include <rowflow/format.hpp>

#include <string>
#include <vector>

namespace rowflow::test {

struct FormulaRecipe {
  std::vector<std::string> images{"v"};
  int depth = 3;
  int radius = 1; ///< Of its neighbours, at most.
  bool has_last = false;
  std::vector<std::string> numbers{}; ///< More terms, such as `s.mean`.
  bool has_rows = true;               ///< `y` and `height`.
};

/// The arguments of `expr`: a text that mostly stays within a picture's range, and its parameters.
std::string random_formula(const FormulaRecipe& recipe, Random& random);

struct GraphRecipe {
  int statements = 3;
  bool is_streamed = false; ///< Only stages that do not depend on where a frame ends.
};

/// Statements that fork, share values and rejoin, for frames of any size in `format`. On floats no
/// stage but an expression rounds.
std::string random_graph(const GraphRecipe& recipe, Format format, Random& random);

} // namespace rowflow::test
