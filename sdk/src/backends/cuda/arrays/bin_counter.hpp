#pragma once

#include "arrays/array.hpp"
#include "backends/cuda/arrays/kernel.hpp"
#include "image/allocation.hpp"
#include "shared/array_launches.cuh"

namespace rowflow::detail::cuda {

/// Queues histograms on one stream, in two launches each.
class BinCounter {
public:
  BinCounter(const Context& context, CUstream stream)
      : context_(context), stream_(stream), kernels_(context) {}

  /// The sweep is over 32-bit ids, or over pairs of narrower samples. Each block that finds ids
  /// with no bin writes their number to its place in `outside`. The context must be current.
  void queue(const kernels::arrays::Sweep& sweep, std::size_t element_bytes, const Array& counts,
             std::uint32_t* outside);

private:
  /// Counters that will be zero when the next kernel starts.
  std::uint32_t* scratch(std::size_t bins);

  const Context& context_;
  CUstream stream_;
  ArrayKernels kernels_;
  Allocation scratch_;
  std::size_t scratch_bins_ = 0;
  bool scratch_is_zero_ = false;
};

} // namespace rowflow::detail::cuda
