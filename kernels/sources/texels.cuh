#pragma once

#include "shared/resampling.cuh"
#include "sources/array.cuh"
#include "walk/line.cuh"

// Reads pixels anywhere in a plane.

namespace rowflow::kernels {

/// `first + index * stride` bytes, in one instruction. Left to itself, the compiler takes three to
/// five.
template <class Item>
__forceinline__ const Item* advanced(const Item* first, u32 index, u32 stride = sizeof(Item)) {
  const Item* result;
  asm("mad.wide.u32 %0, %1, %2, %3;" : "=l"(result) : "r"(index), "r"(stride), "l"(first));
  return result;
}

/// The 8-bit samples of a pixel, each beside that of the pixel to its right, as `dp2a` takes them.
template <int kSamples> struct Neighbours {
  /// start + left * the low half of `weights` + right * the high half.
  __forceinline__ u32 weighed(int sample, u32 weights, u32 start = 0) const {
    u32 sum;
    if (sample % 2 == 0) {
      asm("dp2a.lo.u32.u32 %0, %1, %2, %3;"
          : "=r"(sum)
          : "r"(weights), "r"(words[sample / 2]), "r"(start));
    } else {
      asm("dp2a.hi.u32.u32 %0, %1, %2, %3;"
          : "=r"(sum)
          : "r"(weights), "r"(words[sample / 2]), "r"(start));
    }
    return sum;
  }

  u32 words[(kSamples + 1) / 2];
};

/// The weights for `Neighbours`, where the right one has `right` out of `whole`.
constexpr u32 shares_of(u32 right, u32 whole) { return right * 0xffff + whole; }

/// Reads the samples at `kOffsets`. `kWhole` says that rows are whole words, of two pixels or more.
template <bool kInArray, bool kWhole, class SampleType, int kStep, int... kOffsets> struct Texels {
  using Sample = SampleType;
  static constexpr int kCount = sizeof...(kOffsets);
  static constexpr int kPixelBytes = kStep * sizeof(Sample);
  using Pixel = Line<Sample, kCount>;

  __forceinline__ Pixel at(int x, int y, int further = 0) const {
    if constexpr (kLoadsPixels) {
      const u32 all = load<PixelBits>(x, y, further * kPixelBytes);
      return {{static_cast<Sample>(all >> 8 * sizeof(Sample) * kOffsets)...}};
    } else if constexpr (kLoadsWords) {
      const u32 byte = 3 * (x + further);
      const u32* words = words_at(byte, y);
      const u32 all = __funnelshift_r(__ldg(words), byte % 4 > 1 ? __ldg(words + 1) : 0, 8 * byte);
      return {{static_cast<Sample>(all >> 8 * kOffsets)...}};
    } else {
      return {{load<Sample>(x, y, further * kPixelBytes + skip + kOffsets * sizeof(Sample))...}};
    }
  }

  /// `x` is not the last column, unless it is the only one.
  __forceinline__ Neighbours<kCount> pair_at(int x, int y) const {
    if constexpr (kLoadsPixels) {
      return side_by_side(load<PixelBits>(x, y), load<PixelBits>(x, y, kPixelBytes), 4);
    } else if constexpr (kLoadsWords) {
      // Six bytes lie in two words, or at times in three.
      const u32 byte = 3 * x;
      const u32* words = words_at(byte, y);
      const u32 second = __ldg(words + 1);
      const u32 third = byte % 4 == 3 ? __ldg(words + 2) : 0;
      return side_by_side(__funnelshift_r(__ldg(words), second, 8 * byte),
                          __funnelshift_r(second, third, 8 * byte), 3);
    } else {
      const Pixel left = at(x, y);
      const Pixel right = at(x, y, kWhole || plane.gather.width > 1 ? 1 : 0);
      Neighbours<kCount> pair{};
#pragma unroll
      for (int i = 0; i < kCount; ++i) {
        pair.words[i / 2] += left.at[i] + right.at[i] * 256U << i % 2 * 16;
      }
      return pair;
    }
  }

  /// What lies outside the picture.
  __forceinline__ Pixel fill() const {
    constexpr bool kHasAlpha = kCount == 4;
    const Gather& gather = plane.gather;
    return {{static_cast<Sample>(kHasAlpha && kOffsets == 3 ? gather.alpha : gather.fill)...}};
  }

  const PlaneArguments& plane;
  int skip; ///< Bytes, for a single sample whose place differs from thread to thread.

private:
  static constexpr bool kLoadsPixels = kWhole && kCount > 1 &&
                                       (kPixelBytes == 2 || kPixelBytes == 4);
  /// Each load of a warp costs by the cache lines that it touches, however few bytes it takes.
  static constexpr bool kLoadsWords = kWhole && !kInArray && kPixelBytes == 3;
  using PixelBits = Either<kPixelBytes == 2, u16, u32>;

  /// From eight bytes, of which the right pixel's start at `right`.
  static __forceinline__ Neighbours<kCount> side_by_side(u32 low, u32 high, int right) {
    constexpr int kPlaces[] = {kOffsets..., 0};
    const auto both = [&](int sample) { return kPlaces[sample] | (kPlaces[sample] + right) << 4; };
    Neighbours<kCount> pair;
#pragma unroll
    for (int i = 0; i < kCount; i += 2) {
      pair.words[i / 2] = __byte_perm(low, high, both(i) | both(i + 1) << 8);
    }
    return pair;
  }

  __forceinline__ const u8* row(int y) const {
    return advanced(plane.source, y, plane.source_pitch);
  }

  __forceinline__ const u32* words_at(u32 byte, int y) const {
    return advanced(reinterpret_cast<const u32*>(row(y)), byte / 4);
  }

  template <class Value> __forceinline__ Value load(int x, int y, int byte = 0) const {
    if constexpr (!kInArray) {
      return __ldg(reinterpret_cast<const Value*>(advanced(row(y), x, kPixelBytes) + byte));
    } else if constexpr (kSame<Value, float>) {
      return __uint_as_float(load_from_array<u32>(plane.array, x * kPixelBytes + byte, y));
    } else {
      return load_from_array<Value>(plane.array, x * kPixelBytes + byte, y);
    }
  }
};

/// Reads gray from pixels of `Packing`: their luma as it is, or R, G and B mixed by `Mixer`.
template <class Packing, class Mixer> struct AsGray;

template <class SampleType, int kStep, int... kOffsets, class Mixer>
struct AsGray<Packing<SampleType, kStep, kOffsets...>, Mixer> {
  template <bool kInArray, bool kWhole> struct Reader {
    using Sample = SampleType;
    static constexpr int kCount = 1;
    using Pixel = Line<Sample, 1>;

    __forceinline__ Pixel at(int x, int y, int further = 0) const {
      const auto stored =
          Texels<kInArray, kWhole, Sample, kStep, kOffsets...>{plane, 0}.at(x, y, further);
      if constexpr (sizeof...(kOffsets) == 1) {
        return stored;
      } else {
        return {{static_cast<Sample>(
            Mixer::template apply<int>(stored.at[0], stored.at[1], stored.at[2]))}};
      }
    }

    __forceinline__ Neighbours<1> pair_at(int x, int y) const {
      return {{at(x, y).at[0] + at(x, y, kWhole || plane.gather.width > 1 ? 1 : 0).at[0] * 256U}};
    }

    __forceinline__ Pixel fill() const { return {{static_cast<Sample>(plane.gather.fill)}}; }

    const PlaneArguments& plane;
  };
};

/// Between four pixels of samples wider than 8 bits.
template <class Pixel>
__forceinline__ Pixel blend_corners(const Pixel (&corners)[4], const AxisTap& column,
                                    const AxisTap& row) {
  return line_of<Pixel::kCount>([&](int i) {
    return interpolated(corners[0].at[i], corners[1].at[i], corners[2].at[i], corners[3].at[i],
                        column, row);
  });
}

} // namespace rowflow::kernels
