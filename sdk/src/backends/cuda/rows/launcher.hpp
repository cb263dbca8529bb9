#pragma once

#include "backends/cuda/codegen/plane_layout.hpp"
#include "backends/cuda/run/pass_kernel.hpp"
#include "backends/cuda/run/tables.hpp"
#include "schedule/row_plan.hpp"
#include "shared/row_launch.cuh"

#include <functional>

namespace rowflow::detail::cuda {

/// Queues the kernel of one pass of a stream.
class RowLauncher {
public:
  /// The views are whole rings, as the GPU addresses them.
  RowLauncher(const Pass& pass, StreamMode mode,
              const std::function<ConstImageView(const Value&)>& ring_of, const ImageView& output);

  [[nodiscard]] const std::string& source() const;
  /// The kernels of `passes` passes must find room on the GPU together.
  void load(const Context& context, const std::string& cubin, int passes);

  /// The same in every launch, because each block has a cursor and a signal.
  [[nodiscard]] int blocks() const { return blocks_; }

  /// Completes `row_launch` for about `rows` rows. The context is current.
  void launch(const Driver& driver, kernels::RowLaunch row_launch, const kernels::Totals& totals,
              int rows, CUstream stream) const;

private:
  /// Returns the tasks, and the rows that they cover.
  std::pair<int, int> cut(int rows, PassLaunch& launch) const;

  Program program_;
  PlaneLayout layout_;
  Reach reach_;
  StreamMode mode_;
  PassImages rings_;
  kernels::u32 halved_loads_ = 0;
  Tables tables_;
  PassKernel kernel_;
  int blocks_ = kernels::kMostRowBlocks;
};

} // namespace rowflow::detail::cuda
