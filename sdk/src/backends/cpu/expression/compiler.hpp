#pragma once

#include "backends/cpu/expression/forms.hpp"

#include <array>
#include <vector>

namespace rowflow::detail::cpu::program {

/// Memory that instructions read or write.
struct Slot {
  enum Kind {
    temporary,
    constant, ///< A block of `value`.
    uniform,  ///< A block of form `number` times `value`.
    input,    ///< The row of form `number`: samples, columns, or the results of the frame before.
    result,   ///< The row of result `number`.
    state,    ///< The same before it is rounded.
  };

  Kind kind;
  Lane lane;
  int number = 0;
  float value = 0;
};

/// An instruction whose operands are the numbers of slots.
struct Step {
  Code code;
  Lane lane;
  std::array<int, 2> slots{-1, -1};
  int amount = 0;
};

struct Program {
  std::vector<Form> forms;
  std::vector<Slot> slots;
  std::vector<Step> steps; ///< Each temporary is stored once, and is read after that.
};

/// For the first so many `results` of the expression.
Program compile(const Expression& expression, int results);

} // namespace rowflow::detail::cpu::program
