#pragma once

#include "sources/texels.cuh"

// Each sampler gives the `kCount` pixels of row `y` in columns `column(i)`. None has a branch
// between its pixels, so that all of a thread's loads are in flight together. `kBatch` is the most
// pixels for which that is worth the registers.

namespace rowflow::kernels {

/// What the three ways to resize share: a letterbox's padding.
template <class Method, bool kLetterbox, bool kChroma> struct Resized {
  static constexpr int kBatch = Method::kBatch;

  template <int kCount, class Reader, class Column>
  static __forceinline__ auto run(const Reader& texels, int y, Column column) {
    const Gather& gather = texels.plane.gather;
    const auto fill = texels.fill();
    if (is_padding(gather.down, y)) {
      return line_of<kCount>([&](int /*i*/) { return fill; });
    }
    using Sample = typename Reader::Sample;
    const auto places =
        line_of<kCount>([&](int i) { return in_picture(gather.across, column(i)); });
    const auto taps = line_of<kCount>([&](int i) {
      return Method::template tap<Sample, kChroma>(gather.across, gather.columns, places.at[i],
                                                   gather.width);
    });
    const u32 place = in_picture(gather.down, y);
    const auto pixels = Method::run(
        texels, taps,
        Method::template tap<Sample, kChroma>(gather.down, gather.rows, place, gather.height),
        places, place);
    return line_of<kCount>([&](int i) {
      return line_of<Reader::kCount>([&](int k) {
        return is_padding(gather.across, column(i)) ? fill.at[k] : pixels.at[i].at[k];
      });
    });
  }

private:
  static __forceinline__ bool is_padding(const Scale& axis, int at) {
    return kLetterbox && static_cast<u32>(at - axis.offset) >= axis.length;
  }

  /// Padding takes any pixel of the picture, and drops it.
  static __forceinline__ u32 in_picture(const Scale& axis, int at) {
    return kLetterbox ? min(static_cast<u32>(at - axis.offset), axis.length - 1U) : at;
  }
};

__forceinline__ AxisTap load_tap(const Scale& axis, const AxisTap* taps, u32 at) {
  const int2 both = __ldg(reinterpret_cast<const int2*>(advanced(taps, axis.offset + at)));
  return {both.x, {both.y}};
}

struct Nearest {
  static constexpr int kBatch = 8;

  template <class Sample, bool kChroma>
  static __forceinline__ AxisTap tap(const Scale& axis, const AxisTap* /*taps*/, u32 at, int side) {
    return nearest_tap<kChroma>(axis, at, side);
  }

  template <class Reader, class Taps, class Places>
  static __forceinline__ auto run(const Reader& texels, const Taps& taps, AxisTap row,
                                  const Places& /*at_x*/, u32 /*at_y*/) {
    return line_of<Taps::kCount>([&](int i) { return texels.at(taps.at[i].first, row.first); });
  }
};

struct Bilinear {
  static constexpr int kBatch = 8;

  template <class Sample, bool kChroma>
  static __forceinline__ AxisTap tap(const Scale& axis, const AxisTap* taps, u32 at, int side) {
    return kSame<Sample, u8> ? linear_byte_tap<kChroma>(axis, at, side) : load_tap(axis, taps, at);
  }

  template <class Reader, class Taps, class Places>
  static __forceinline__ auto run(const Reader& texels, const Taps& taps, AxisTap row,
                                  const Places& /*at_x*/, u32 /*at_y*/) {
    const int top = row.first;
    // A row that has no share is not fetched, which at a third of the size is every other one.
    const int bottom = row.weight == 0 ? top : top + 1;
    return line_of<Taps::kCount>([&](int i) {
      const AxisTap& tap = taps.at[i];
      if constexpr (kSame<typename Reader::Sample, u8>) {
        constexpr u32 kOne = 1 << kWeightBits;
        const auto upper = texels.pair_at(tap.first, top);
        const auto lower = texels.pair_at(tap.first, bottom);
        const u32 shares = shares_of(tap.weight, kOne);
        return line_of<Reader::kCount>([&](int k) -> u8 {
          return upper.weighed(k, shares) * (kOne - row.weight) + kOne * kOne / 2 +
                     lower.weighed(k, shares) * row.weight >>
                 2 * kWeightBits;
        });
      } else {
        const int right = min(tap.first + 1, texels.plane.gather.width - 1);
        return blend_corners<typename Reader::Pixel>(
            {texels.at(tap.first, top), texels.at(right, top), texels.at(tap.first, bottom),
             texels.at(right, bottom)},
            tap, row);
      }
    });
  }
};

struct Area {
  static constexpr int kBatch = 4;

  template <class Sample, bool kChroma>
  static __forceinline__ AxisTap tap(const Scale& axis, const AxisTap* taps, u32 at, int /*side*/) {
    return load_tap(axis, taps, at);
  }

  template <class Reader, class Taps, class Places>
  static __forceinline__ auto run(const Reader& texels, const Taps& taps, AxisTap row,
                                  const Places& at_x, u32 at_y) {
    int columns = 0;
#pragma unroll
    for (const AxisTap& tap : taps.at) {
      columns = max(columns, tap.last - tap.first + 1);
    }
    if constexpr (kSame<typename Reader::Sample, u8>) {
      if (texels.plane.gather.reciprocal != 0) {
        return by_pairs(texels, taps, columns, row, at_x, at_y);
      }
    }
    return by_pixels(texels, taps, columns, row, at_x, at_y);
  }

private:
  /// Two columns to an instruction, where sums fit 32 bits.
  template <class Reader, class Taps, class Places>
  static __forceinline__ auto by_pairs(const Reader& texels, const Taps& taps, int columns,
                                       AxisTap row, const Places& at_x, u32 at_y) {
    const Gather& gather = texels.plane.gather;
    u32 sums[Taps::kCount][Reader::kCount]{};
#pragma unroll 1
    for (int step = 0; step < columns; step += 2) {
      int lefts[Taps::kCount];
      u32 shares[Taps::kCount];
#pragma unroll
      for (int i = 0; i < Taps::kCount; ++i) {
        const int x = taps.at[i].first + step;
        const auto share = [&](int index) {
          return index <= taps.at[i].last ? coverage(gather.across, at_x.at[i], index) : 0;
        };
        lefts[i] = min(x, max(gather.width - 2, 0));
        shares[i] = lefts[i] == x ? share(x) | share(x + 1) << 16 : share(x) << 16;
      }
#pragma unroll 1
      for (int from = row.first; from <= row.last; ++from) {
        const u32 weight = coverage(gather.down, at_y, from);
#pragma unroll
        for (int i = 0; i < Taps::kCount; ++i) {
          const auto pair = texels.pair_at(lefts[i], from);
#pragma unroll
          for (int k = 0; k < Reader::kCount; ++k) {
            sums[i][k] += pair.weighed(k, shares[i]) * weight;
          }
        }
      }
    }
    const u32 half = gather.across.input * gather.down.input / 2;
    return line_of<Taps::kCount>([&](int i) {
      return line_of<Reader::kCount>([&](int k) -> u8 {
        return (sums[i][k] + half) * gather.reciprocal >> kAreaReciprocalBits;
      });
    });
  }

  template <class Reader, class Taps, class Places>
  static __forceinline__ auto by_pixels(const Reader& texels, const Taps& taps, int columns,
                                        AxisTap row, const Places& at_x, u32 at_y) {
    using Sample = typename Reader::Sample;
    using Sum = Either<kSame<Sample, float>, double, u64>;
    const Gather& gather = texels.plane.gather;
    Sum sums[Taps::kCount][Reader::kCount]{};
#pragma unroll 1
    for (int from = row.first; from <= row.last; ++from) {
#pragma unroll 1
      for (int step = 0; step < columns; ++step) {
#pragma unroll
        for (int i = 0; i < Taps::kCount; ++i) {
          const int x = taps.at[i].first + step;
          const auto pixel = texels.at(min(x, gather.width - 1), from);
          const u32 weight =
              coverage(gather.across, at_x.at[i], x) * coverage(gather.down, at_y, from);
#pragma unroll
          for (int k = 0; k < Reader::kCount; ++k) {
            sums[i][k] += x <= taps.at[i].last ? static_cast<Sum>(pixel.at[k]) * weight : 0;
          }
        }
      }
    }
    const u64 whole = u64{gather.across.input} * gather.down.input;
    return line_of<Taps::kCount>([&](int i) {
      return line_of<Reader::kCount>([&](int k) { return area_mean<Sample>(sums[i][k], whole); });
    });
  }
};

} // namespace rowflow::kernels
