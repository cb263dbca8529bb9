#pragma once

#include "shared/fields.cuh"

namespace rowflow::kernels {

/// Reads a statistic once for all the warps of the passes that use it. Its totals lie in the host's
/// memory, where the caller finds them.
struct ReadFields {
  using Launch = FieldsLaunch;
  static constexpr int kThreads = kWarpLanes;
  static constexpr int kResidentBlocks = 1;

  static __forceinline__ double root(double square) { return sqrt(square); }
  static __forceinline__ float float_of(u32 bits) { return __uint_as_float(bits); }

  static __forceinline__ void run(const Launch& launch) {
    // Indexing the arguments by the thread would copy them to local memory.
    Field field{};
#pragma unroll
    for (int i = 0; i < kMostFields; ++i) {
      if (i == threadIdx.x) {
        field = launch.fields[i];
      }
    }
    if (threadIdx.x < launch.count) {
      launch.values[threadIdx.x] = static_cast<float>(field.of<ReadFields>(launch.totals));
    }
  }
};

} // namespace rowflow::kernels
