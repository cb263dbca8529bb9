#pragma once

#include "backends/buffers.hpp"
#include "backends/cuda/arrays/transposer.hpp"
#include "backends/engine.hpp"

#include <optional>
#include <vector>

namespace rowflow::detail::cuda {

/// Queues a pass that `runs_alone`.
class StandaloneLauncher {
public:
  StandaloneLauncher(const Context& context, const Pass& pass);

  [[nodiscard]] int compiles() const;

  /// `pass` has the frame's parameters, and `job` its images as the GPU addresses them. The context
  /// is current. Returns how many kernels it launched.
  int launch(const Pass& pass, const Job& job, const Buffers& buffers, const kernels::u64* totals,
             CUstream stream) const;

private:
  int transpose(const Transpose& turn, const ConstImageView& input, const ImageView& output,
                CUstream stream) const;
  int average_blocks(int block, const kernels::Regions& regions, const ImageView& frame,
                     CUstream stream) const;

  std::vector<Transposer> transposers_; ///< For the first plane, and for the others if they differ.
  std::optional<ArrayKernel> kernel_;   ///< For any other node.
};

} // namespace rowflow::detail::cuda
