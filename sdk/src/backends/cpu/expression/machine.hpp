#pragma once

#include "backends/cpu/expression/compiler.hpp"
#include "backends/cpu/rows/buffers.hpp"

#include <vector>

namespace rowflow::detail::cpu::program {

/// Runs a program along rows, in chunks whose temporaries stay in the first cache.
class Machine {
public:
  /// `fields` has the table of each input of the expression that is one.
  Machine(const Kernels& kernels, Program program, std::vector<const float*> fields);

  [[nodiscard]] const Program& program() const { return program_; }

  /// Each input, result and state needs its row before a run.
  void bind(int slot, const u8* row) { rows_[slot] = const_cast<u8*>(row); }

  /// It covers `count` items as a kernel does. `y` is the row's number within its frame.
  void run(int y, int count, const Ahead& ahead);

private:
  static constexpr int kChunkBytes = 4096; ///< In a program's widest lanes.

  struct RowOperand {
    Operand* operand;
    int slot;
    int item_bytes;
  };

  void place_temporaries();
  void place_blocks();
  void assemble();
  void update_uniforms(int y);

  const Kernels& kernels_;
  Program program_;
  std::vector<const float*> fields_;
  int chunk_ = kChunkBytes; ///< In items.
  std::vector<u8*> rows_;   ///< Of each slot.
  std::vector<RowBuffer> temporaries_;
  Allocation blocks_;
  std::vector<Instruction> instructions_;
  std::vector<Run> runs_;
  std::vector<RowOperand> row_operands_;
  std::vector<int> uniform_forms_;
  std::vector<int> uniform_slots_;
  std::vector<float> values_; ///< Of each form that does not vary.
};

} // namespace rowflow::detail::cpu::program
