#pragma once

#include "backends/cuda/rows/launcher.hpp"
#include "backends/row_executor.hpp"

namespace rowflow::detail::cuda {

/// A stream's kernels, with all that they keep between launches and the host's side of their
/// signals. It leaves to the mode when to launch them, and on which CUDA streams.
class RowPasses {
public:
  RowPasses(const Context& context, const RowJob& job, CUstream stream);

  [[nodiscard]] std::size_t size() const { return launchers_.size(); }
  [[nodiscard]] int compiles() const { return compiles_; }

  /// `rows` says about how many it will find. The context is current.
  void launch(std::size_t pass, const kernels::Order& order, int rows, CUstream stream) const;

  /// For kernels that poll.
  void set_committed(Position committed) const;
  /// Kernels of any other visit leave as soon as they find no rows.
  void set_visit(std::size_t pass, kernels::u32 visit) const;
  [[nodiscard]] bool any_block_left(std::size_t pass, kernels::u32 visit) const;

  [[nodiscard]] Position finished() const;
  [[nodiscard]] const std::uint64_t* totals(int totals_slot) const;

private:
  /// For each ring, in mapped memory. The published totals follow the last.
  struct Board {
    kernels::Signals signals;
    kernels::u32 left[kernels::kMostRowBlocks]; ///< Of the pass that reads the ring.
  };

  void load_kernels(const Context& context);
  void allocate_boards(const Context& context);
  void allocate_state(const Context& context, CUstream stream);
  [[nodiscard]] kernels::Totals totals_of(std::size_t pass) const;
  [[nodiscard]] std::size_t total_words() const;

  const Driver& driver_;
  const RowPlan& plan_;
  std::vector<RowLauncher> launchers_;
  int compiles_ = 0;

  Allocation mapped_;
  Board* boards_ = nullptr;
  Board* boards_on_gpu_ = nullptr;

  Allocation state_; ///< The three below, in device memory.
  kernels::u64* running_totals_ = nullptr;
  Cursor* cursors_ = nullptr;
  kernels::u32* finished_blocks_ = nullptr;
};

} // namespace rowflow::detail::cuda
