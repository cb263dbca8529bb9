#pragma once

#include "sources/texels.cuh"

namespace rowflow::kernels {

/// A sampler, as those of resize.cuh are.
template <bool kNarrow> struct Mapped {
  static constexpr int kBatch = 4;

  template <int kCount, class Reader, class Column>
  static __forceinline__ auto run(const Reader& texels, int y, Column column) {
    const Gather& gather = texels.plane.gather;
    const int* words = row_of_map(gather, y);
    const auto positions = line_of<kCount>([&](int i) { return position(words, column(i), y); });
    // A row waits for its map and then for its pixels. This makes the first wait a short one.
    if (y + 1 < texels.plane.readable.bottom) {
      const u32 below = gather.output_width + column(threadIdx.x % kCount);
      asm volatile("prefetch.global.L2 [%0];" ::"l"(advanced(words, below * kWords)));
    }
    bool is_inside = true;
#pragma unroll
    for (const Position& at : positions.at) {
      is_inside &= static_cast<u32>(at.x) < static_cast<u32>(gather.width - 1) << kPositionBits &&
                   static_cast<u32>(at.y) < static_cast<u32>(gather.height - 1) << kPositionBits;
    }
    if (__all_sync(kAllLanes, is_inside)) {
      return line_of<kCount>([&](int i) { return inside(texels, positions.at[i]); });
    }
    return line_of<kCount>([&](int i) { return anywhere(texels, positions.at[i]); });
  }

  static __forceinline__ const int* row_of_map(const Gather& gather, int y) {
    return advanced(gather.map, y, gather.output_width * kWords * sizeof(int));
  }

  /// The map is read once, so it is kept from pushing the frame out of the cache.
  static __forceinline__ Position position(const int* words, int x, int y) {
    if constexpr (kNarrow) {
      return from_narrow(__ldcs(advanced(words, x)), x, y);
    } else {
      const int2 both = __ldcs(advanced(reinterpret_cast<const int2*>(words), x));
      return {both.x, both.y};
    }
  }

private:
  static constexpr int kWords = kNarrow ? 1 : 2;
  static constexpr int kOne = 1 << kPositionBits;

  template <class Reader> static __forceinline__ auto inside(const Reader& texels, Position at) {
    if constexpr (kSame<typename Reader::Sample, u8>) {
      const u32 across = shares_of(at.x & (kOne - 1), kOne);
      const u32 lower_shares = across * (at.y & (kOne - 1));
      const int top = at.y >> kPositionBits;
      return blend_pairs(texels, at.x >> kPositionBits, top, top + 1, across * kOne - lower_shares,
                         lower_shares, 0);
    } else {
      return blend_wide<Reader>(at, [&](int x, int y) { return texels.at(x, y); });
    }
  }

  /// Corners outside are read at the edge, and count as the fill.
  template <class Reader> static __forceinline__ auto anywhere(const Reader& texels, Position at) {
    const Gather& gather = texels.plane.gather;
    const auto clamped = [](int index, int last) { return max(min(index, last), 0); };
    if constexpr (kSame<typename Reader::Sample, u8>) {
      const int left = clamped(at.x >> kPositionBits, gather.width - 2);
      const int top = clamped(at.y >> kPositionBits, gather.height - 2);
      const u32 across = shares_from(left, at.x, gather.width);
      const u32 down = shares_from(top, at.y, gather.height);
      const u32 upper_shares = across * (down & 0xffff);
      const u32 lower_shares = across * (down >> 16);
      return blend_pairs(texels, left, top, min(top + 1, gather.height - 1), upper_shares,
                         lower_shares,
                         kOne * kOne - ((upper_shares + lower_shares) * 0x10001 >> 16));
    } else {
      return blend_wide<Reader>(at, [&](int x, int y) {
        const auto pixel = texels.at(clamped(x, gather.width - 1), clamped(y, gather.height - 1));
        const bool is_inside =
            static_cast<u32>(x) < gather.width && static_cast<u32>(y) < gather.height;
        return line_of<Reader::kCount>(
            [&](int k) { return is_inside ? pixel.at[k] : texels.fill().at[k]; });
      });
    }
  }

  /// What `position` takes of pixel `first` and of the next, along a side.
  static __forceinline__ u32 shares_from(int first, int position, int side) {
    const u32 shares = shares_of(position & (kOne - 1), kOne);
    const int shift = 16 * ((position >> kPositionBits) - first);
    const u32 moved =
        shift < 0 ? __funnelshift_rc(shares, 0, -shift) : __funnelshift_lc(0, shares, shift);
    return moved & (side > 1 ? ~0U : 0xffff);
  }

  template <class Reader>
  static __forceinline__ auto blend_pairs(const Reader& texels, int left, int top, int bottom,
                                          u32 upper_shares, u32 lower_shares, u32 fill_share) {
    const auto upper = texels.pair_at(left, top);
    const auto lower = texels.pair_at(left, bottom);
    return line_of<Reader::kCount>([&](int k) -> u8 {
      const u32 start = kOne * kOne / 2 + fill_share * texels.fill().at[k];
      return lower.weighed(k, lower_shares, upper.weighed(k, upper_shares, start)) >>
             2 * kPositionBits;
    });
  }

  template <class Reader, class Read>
  static __forceinline__ auto blend_wide(Position at, Read read) {
    const AxisTap column = tap_at<typename Reader::Sample>(at.x);
    const AxisTap row = tap_at<typename Reader::Sample>(at.y);
    const int x = column.first;
    const int y = row.first;
    return blend_corners<typename Reader::Pixel>(
        {read(x, y), read(x + 1, y), read(x, y + 1), read(x + 1, y + 1)}, column, row);
  }
};

} // namespace rowflow::kernels
