#pragma once

#include "walk/row.cuh"

// A plane's format as data, and the way between its bytes and cells.

namespace rowflow::kernels {

/// A pixel takes `kStep` samples, of which stages work on those at `kOffsets`. The others, alpha or
/// packed chroma, bypass the stages.
template <class SampleType, int kStep, int... kOffsets> struct Packing {
  using Sample = SampleType;
  using Cell = CellOf<Sample>;
  static constexpr int kSamples = kStep;
  static constexpr int kChannels = sizeof...(kOffsets);
  static constexpr int kPixelBytes = kStep * sizeof(Sample);
  static constexpr bool kHasBypassed = kChannels < kStep;
  /// As in YUY2, where two pixels share their chroma.
  static constexpr bool kPacksChroma = kChannels == 1 && kStep == 2;

  static constexpr int offset(int channel) {
    const int offsets[] = {kOffsets...};
    return offsets[channel];
  }
};

/// Every sample of a lane's pixels, in the order of storage and paired as cells are.
template <class Packing, int kPixels> struct Slots {
  using Cell = typename Packing::Cell;
  using Active = Row<Cell, Packing::kChannels, kPixels>;
  static constexpr int kWords = kPixels * Packing::kPixelBytes / 4;
  static constexpr int kCount = Active::kCells * Packing::kSamples;

  /// The halves of a mirrored pair change places here; `active` and `mirrored` do the rest.
  template <bool kMirrored> static __forceinline__ Slots unpack(const Words<kWords>& words) {
    Slots slots;
    if constexpr (kPaired<Cell> && kWords == 1) {
      slots.at[0] = {__byte_perm(words.at[0], 0, kMirrored ? 0x4042 : 0x4240)};
      slots.at[1] = {__byte_perm(words.at[0], 0, kMirrored ? 0x4143 : 0x4341)};
    } else if constexpr (kPaired<Cell>) {
#pragma unroll
      for (int i = 0; i < kWords; ++i) {
        const u32 left = words.at[i / 2];
        const u32 right = words.at[i / 2 + kWords / 2];
        const u32 zipped = __byte_perm(kMirrored ? right : left, kMirrored ? left : right,
                                       i % 2 == 0 ? 0x5410 : 0x7632);
        slots.at[2 * i] = {zipped & in_both(0xff)};
        slots.at[2 * i + 1] = {__byte_perm(zipped, 0, 0x4341)};
      }
    } else if constexpr (kSame<Cell, int>) {
#pragma unroll
      for (int i = 0; i < kWords; ++i) {
        slots.at[2 * i] = words.at[i] & 0xffff;
        slots.at[2 * i + 1] = words.at[i] >> 16;
      }
    } else {
#pragma unroll
      for (int i = 0; i < kWords; ++i) {
        slots.at[i] = from_bits<Cell>(words.at[i]);
      }
    }
    return slots;
  }

  __forceinline__ Words<kWords> pack() const {
    Words<kWords> words;
    if constexpr (kPaired<Cell> && kWords == 1) {
      words.at[0] = __byte_perm(at[0].bits, at[1].bits, 0x6240);
    } else if constexpr (kPaired<Cell>) {
#pragma unroll
      for (int i = 0; i < kWords / 2; ++i) {
        const u32 first = __byte_perm(at[4 * i].bits, at[4 * i + 1].bits, 0x6240);
        const u32 second = __byte_perm(at[4 * i + 2].bits, at[4 * i + 3].bits, 0x6240);
        words.at[i] = __byte_perm(first, second, 0x5410);
        words.at[i + kWords / 2] = __byte_perm(first, second, 0x7632);
      }
    } else {
#pragma unroll
      for (int i = 0; i < kWords; ++i) {
        if constexpr (kSame<Cell, int>) {
          words.at[i] = pair_of(at[2 * i], at[2 * i + 1]).bits;
        } else {
          words.at[i] = bits_of(at[i]);
        }
      }
    }
    return words;
  }

  template <bool kMirrored> __forceinline__ Active active() const {
    Active row;
#pragma unroll
    for (int channel = 0; channel < Active::kChannels; ++channel) {
#pragma unroll
      for (int i = 0; i < Active::kCells; ++i) {
        const int from = kMirrored ? Active::kCells - 1 - i : i;
        row.cells[channel][i] = at[from * Packing::kSamples + Packing::offset(channel)];
      }
    }
    return row;
  }

  __forceinline__ void set_active(const Active& row) {
#pragma unroll
    for (int channel = 0; channel < Active::kChannels; ++channel) {
#pragma unroll
      for (int i = 0; i < Active::kCells; ++i) {
        at[i * Packing::kSamples + Packing::offset(channel)] = row.cells[channel][i];
      }
    }
  }

  /// The bypassed samples from right to left. U stays before V.
  __forceinline__ Slots mirrored() const {
    constexpr int kGroup = Packing::kPacksChroma ? 4 : Packing::kSamples;
    Slots slots;
#pragma unroll
    for (int i = 0; i < kCount; ++i) {
      slots.at[i] = at[kCount - kGroup - i / kGroup * kGroup + i % kGroup];
    }
    return slots;
  }

  Cell at[kCount];
};

} // namespace rowflow::kernels
