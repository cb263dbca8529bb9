#pragma once

#include "shared/arguments.cuh"

// What a running average keeps between frames. The host includes this file too.

namespace rowflow::kernels {

/// All zeros before the first frame.
struct AverageState {
  u32 is_learned;
  u32 newest; ///< Which plane has the averages.
  u32 finished_blocks;
};

/// A buffer holds the state, and two planes of averages. The GPU writes one while halos still
/// read the other; the host needs only the first.
struct AverageLayout {
  static constexpr u64 kPlanes = 256;

  int width;
  int height;

  constexpr u64 plane_floats() const { return static_cast<u64>(field_pitch(width)) * height; }
  constexpr u64 bytes() const { return kPlanes + 2 * plane_floats() * sizeof(float); }
};

/// Added to integer samples, or the average of a black pixel would sink into subnormal floats,
/// which a CPU is slow at.
constexpr float kAverageLift = 1;

/// Moves the average toward a lifted sample, and returns how far from it that was. An average of
/// floats starts afresh once a NaN or an infinity has spoilt it.
template <bool kOfFloats> constexpr float follow(float sample, float rate, float& average) {
  constexpr float kLargest = 3.402823466e38F;
  if (kOfFloats && !(average >= -kLargest && average <= kLargest)) {
    average = sample;
  }
  const float difference = sample - average;
  average += rate * difference;
  return difference < 0 ? -difference : difference;
}

} // namespace rowflow::kernels
