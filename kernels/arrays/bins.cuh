#pragma once

#include "shared/array_launches.cuh"

// What comes before or after counting.

namespace rowflow::kernels::arrays {

struct ClearBins {
  using Launch = BinsLaunch;
  static constexpr int kThreads = kBinThreads;
  static constexpr int kResidentBlocks = 1;

  static __forceinline__ void run(const Launch& launch) {
    const u32 bin = blockIdx.x * kThreads + threadIdx.x;
    if (bin < launch.bins) {
      launch.counts[bin] = 0;
    }
  }
};

/// Moves counts to the sink, where they stop at the largest `Count`, and leaves them zero.
template <class Count> struct DeliverBins {
  using Launch = BinsLaunch;
  static constexpr int kThreads = kBinThreads;
  static constexpr int kResidentBlocks = 1;

  static __forceinline__ void run(const Launch& launch) {
    const u32 bin = blockIdx.x * kThreads + threadIdx.x;
    if (bin < launch.bins) {
      u8* row = launch.sink + bin / launch.sink_width * launch.sink_pitch;
      reinterpret_cast<Count*>(row)[bin % launch.sink_width] = min(launch.counts[bin], kLargest);
      launch.counts[bin] = 0;
    }
  }

private:
  static constexpr u32 kLargest = ~0U >> (32 - 8 * sizeof(Count));
};

} // namespace rowflow::kernels::arrays
