#pragma once

#include "backends/cpu/simd/kernels.hpp"

#include <array>
#include <cstddef>

// What an expression is compiled to. An accumulator of several vectors stays in registers, and each
// instruction combines it with operands in memory. So a chain of operations stores nothing between
// them, and the cost of choosing an instruction is shared among those vectors.

namespace rowflow::detail::cpu::program {

/// A condition is bytes of 255 or 0.
enum class Lane { u8, i16, u16, f32 };

constexpr int size_of(Lane lane) { return lane == Lane::u8 ? 1 : lane == Lane::f32 ? 4 : 2; }

/// An operand is in the accumulator's lanes, unless the name says otherwise.
enum class Code {
  load,
  load_u8,
  load_i16,
  load_u16,
  store,
  /// These two saturate, and round floats, which must be numbers below 2^31. Integers must be below
  /// 2^15.
  store_u8,
  store_u16,
  store_condition,
  store_state, ///< With 0 for what is below `kLeastKept`.

  add, ///< Sums and differences saturate in unsigned lanes.
  add_u8,
  subtract,
  subtract_u8,
  subtract_from,
  subtract_from_u8,
  multiply,
  multiply_u8,
  divide,
  divide_into,
  least,
  greatest,
  least_number, ///< This and `greatest_number` pass over a NaN.
  greatest_number,
  distance,
  magnitude,
  floor,
  round,
  root,
  ratio,       ///< As the term of that name, whose constant is the `amount`.
  shift_right, ///< By the `amount`, after adding the operand.
  recall,      ///< The operand, where that is finite.

  less,
  greater,
  at_most,
  at_least,
  equal,
  both,
  either,
  opposite,
  select,        ///< By the accumulator, of the two operands.
  replace_where, ///< With the first operand, where the second holds.
  replace_unless,
};

struct Operand {
  u8* first = nullptr;
  std::size_t index_mask = 0; ///< All ones for a row, and 0 for one block that serves everywhere.
};

struct Instruction {
  Code code = Code::load;
  int amount = 0;
  std::array<Operand, 2> operands{};
};

/// Instructions in one kind of lanes. The first is a load.
struct Run {
  Lane lane;
  const Instruction* first;
  const Instruction* end;
};

} // namespace rowflow::detail::cpu::program
