#pragma once

#include "walk/lanes.cuh"

namespace rowflow::kernels {

constexpr u32 common_factor(u32 a, u32 b) { return b == 0 ? a : common_factor(b, a % b); }

/// Bin floor((sample - kLow) * kBins / (kHigh - kLow)), for samples in [kLow, kHigh).
template <class Sample, int kBins, int kLow, int kHigh> struct IntegerBins {
  static constexpr int kCount = kBins;
  static constexpr bool kOnePerByte =
      kSame<Sample, u8> && kBins == 256 && kLow == 0 && kHigh == 256;

  static __forceinline__ bool find(int sample, const u32* /*parameters*/, u32& bin) {
    constexpr u32 kRange = kHigh - kLow;
    constexpr u32 kFactor = common_factor(kRange, kBins);
    using Product = Either<(u64{kRange} * (kBins / kFactor) >> 32) == 0, u32, u64>;
    const u32 offset = sample - kLow;
    bin = Product{offset} * (kBins / kFactor) / (kRange / kFactor);
    return (kLow <= 0 && kHigh > kWhite<Sample>) || offset < kRange;
  }
};

/// Its parameters are the low and high edges, as doubles: the reference's arithmetic, step for
/// step.
template <int kBins, bool kIncludesTop> struct FloatBins {
  static constexpr int kCount = kBins;
  static constexpr bool kOnePerByte = false;

  static __forceinline__ bool find(double sample, const u32* parameters, u32& bin) {
    const double low = __hiloint2double(parameters[1], parameters[0]);
    const double high = __hiloint2double(parameters[3], parameters[2]);
    bin = min(static_cast<int>((sample - low) * kBins / (high - low)), kBins - 1);
    return sample >= low && (sample < high || (kIncludesTop && sample == high));
  }
};

} // namespace rowflow::kernels
