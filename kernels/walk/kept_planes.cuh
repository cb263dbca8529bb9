#pragma once

#include "shared/running_average.cuh"
#include "walk/samples.cuh"

namespace rowflow::kernels {

/// Floats for each pixel and channel that last from one frame to the next. A frame reads one set of
/// planes and writes the other, because halos read what other warps own. The two change places on
/// the GPU, so a CUDA graph can replay the launch. The stage's first parameters are the address.
template <class Shape, int kChannels> class KeptPlanes {
public:
  using Floats = Words<Shape::kPixels>;

  __forceinline__ KeptPlanes(const Place& place, const StageArguments& arguments)
      : place_(place), arguments_(arguments), is_learned_(state()->is_learned != 0),
        newest_(state()->newest) {}

  /// Until then, what is loaded means nothing.
  __forceinline__ bool is_learned() const { return is_learned_; }

  __forceinline__ Floats load(int channel, int y) const {
    Floats floats;
    floats.load(lane_in(newest_, channel, y));
    return floats;
  }

  __forceinline__ void store(int channel, int y, const Floats& floats) const {
    const Bounds& owned = place_.owned;
    if (place_.x >= owned.left && place_.x < owned.right && y >= owned.top && y < owned.bottom) {
      floats.store(lane_in(1 - newest_, channel, y));
    }
  }

  /// Called by the whole block, after its walks.
  __forceinline__ void finish() const {
    const u32 last = place_.blocks - 1;
    if (threadIdx.x == 0 && atomicInc(&state()->finished_blocks, last) == last) {
      state()->is_learned = 1;
      state()->newest = 1 - newest_;
    }
  }

private:
  __forceinline__ u8* buffer() const {
    return const_cast<u8*>(table_in<u8>(arguments_.parameters));
  }
  __forceinline__ AverageState* state() const { return reinterpret_cast<AverageState*>(buffer()); }

  __forceinline__ float* lane_in(u32 set, int channel, int y) const {
    const Bounds& whole = arguments_.region;
    const u32 first =
        row_in_frame<Shape>(y, whole) * field_pitch(whole.right) + lane_in_frame(place_, whole);
    return reinterpret_cast<float*>(buffer() + AverageLayout::kPlanes) +
           (set * kChannels + channel) * AverageLayout{whole.right, whole.bottom}.plane_floats() +
           first;
  }

  const Place& place_;
  const StageArguments& arguments_;
  bool is_learned_;
  u32 newest_;
};

} // namespace rowflow::kernels
