#pragma once

#include "walk/tile.cuh"

// The median of 8-bit samples, found bit by bit from the highest. A word holds one bit of many
// samples, so a population count tells how many of the remaining candidates lack that bit.

namespace rowflow::kernels {

/// With `kHasHoles`, parameters[0] is the hole, and the result is the lower middle of the readings.
template <int kWidth, int kHeight, bool kHasHoles> class LargeMedian : public TileStage {
  static constexpr int kBits = 8;
  static constexpr int kWordColumns = 32 / kHeight;
  static constexpr int kWords = (kWidth + kWordColumns - 1) / kWordColumns;
  static_assert(kHeight <= 16);

public:
  static constexpr int kRadiusX = kWidth / 2;
  static constexpr int kRadiusY = kHeight / 2;

  template <class Tile> static __forceinline__ auto of_tile(const Tile& tile, int channel) {
    constexpr int kPixels = Tile::Input::kPixels;
    constexpr int kGroup = kPixels < 8 ? kPixels : 8; // As many as registers can hold.
    const auto rows =
        line_of<kHeight>([&](int y) { return tile.ring.cells(y - kRadiusY, channel); });
    const auto planes = line_of<kPixels / 2>(
        [&](int i) { return bit_planes([&](int y) { return rows.at[y].at[i].bits; }); });
    const auto groups = line_of<kPixels / kGroup>(
        [&](int group) { return medians<kGroup>(tile, planes, group * kGroup); });
    RowOfTile<Tile> row;
    set_cells(row.cells[0],
              line_of<kPixels>([&](int i) { return groups.at[i / kGroup].at[i % kGroup]; }));
    return row;
  }

private:
  /// For each bit of a sample, a pair whose halves have that bit of each row of their columns.
  template <class Column> static __forceinline__ Line<u32, kBits> bit_planes(const Column& column) {
    const auto row = [&](int y) { return y < kHeight ? column(y % kHeight) : 0; };
    auto planes =
        line_of<kBits>([&](int y) { return __byte_perm(row(y), row(y + kBits), 0x6240); });
    // Each byte of the eight words is a square of bits, which this transposes.
#pragma unroll
    for (int step = 0; step < 3; ++step) {
      const int span = 4 >> step;
      const u32 low = span == 4 ? 0x0f0f0f0f : span == 2 ? 0x33333333 : 0x55555555;
#pragma unroll
      for (int i = 0; i < kBits; ++i) {
        if ((i & span) == 0) {
          const u32 first = planes.at[i];
          const u32 second = planes.at[i | span];
          planes.at[i] = merged(low, first, second << span);
          planes.at[i | span] = merged(low, first >> span, second);
        }
      }
    }
    return planes;
  }

  /// The compiler takes two instructions for this where the mask is a constant.
  static __forceinline__ u32 merged(u32 mask, u32 chosen, u32 other) {
    asm("lop3.b32 %0, %0, %1, %2, 0xe4;" : "+r"(chosen) : "r"(other), "r"(mask));
    return chosen;
  }

  /// For each column that a group's windows hold: its bits, with those of the columns before it
  /// above them. `pair(i)` has the bits of cell i.
  template <int kGroup, class Tile, class Pairs>
  static __forceinline__ auto runs_of(const Tile& tile, int first, const Pairs& pair) {
    const auto own =
        unpaired(line_of<Tile::Input::kCells>([&](int i) { return as_lanes<u32>(Pair{pair(i)}); }));
    u32 run = 0;
    return line_of<kGroup + kWidth - 1>([&](int x) {
      return run = run * (1U << kHeight) + tile.columns.at(own, first + x - kRadiusX);
    });
  }

  /// Which run is a word of the window of a group's pixel, and which of its bits belong to that.
  static constexpr int run_of(int pixel, int word) {
    return pixel + kWidth - 1 - word * kWordColumns;
  }
  static constexpr u32 bits_in(int word) {
    const int columns = word + 1 < kWords ? kWordColumns : kWidth - word * kWordColumns;
    return ~0U >> (32 - columns * kHeight);
  }

  template <int kGroup, class Tile, class Planes>
  static __forceinline__ auto medians(const Tile& tile, const Planes& planes, int first) {
    const u32 hole = tile.arguments.parameters[0];
    auto candidates = line_of<kGroup>(
        [](int /*i*/) { return line_of<kWords>([](int word) { return bits_in(word); }); });
    auto counts = line_of<kGroup>([](int /*i*/) { return u32{kWidth * kHeight}; });
    if constexpr (kHasHoles) {
      const auto readings = runs_of<kGroup>(tile, first, [&](int i) {
        const auto differs = [&](int bit) { return planes.at[i].at[bit] ^ -(hole >> bit & 1); };
        return joined<kBits>(differs, [](u32 a, u32 b) { return a | b; }) &
               in_both((1 << kHeight) - 1);
      });
#pragma unroll
      for (int i = 0; i < kGroup; ++i) {
        counts.at[i] = 0;
#pragma unroll
        for (int word = 0; word < kWords; ++word) {
          counts.at[i] += __popc(candidates.at[i].at[word] &= readings.at[run_of(i, word)]);
        }
      }
    }
    auto ranks = line_of<kGroup>([&](int i) { return (counts.at[i] - 1) / 2; });
    Line<int, kGroup> below_white{};
#pragma unroll
    for (int bit = kBits - 1; bit >= 0; --bit) {
      const auto runs = runs_of<kGroup>(tile, first, [&](int i) { return planes.at[i].at[bit]; });
#pragma unroll
      for (int i = 0; i < kGroup; ++i) {
        u32 among_ones = ranks.at[i];
#pragma unroll
        for (int word = 0; word < kWords; ++word) {
          among_ones -= __popc(candidates.at[i].at[word] & ~runs.at[run_of(i, word)]);
        }
        // It is negative if the median lacks this bit, and then the rank stays.
        const int lacks = static_cast<int>(among_ones) >> 31;
        ranks.at[i] = min(ranks.at[i], among_ones);
        below_white.at[i] = 2 * below_white.at[i] + lacks;
#pragma unroll
        for (int word = 0; word < kWords; ++word) {
          candidates.at[i].at[word] &= runs.at[run_of(i, word)] ^ lacks;
        }
      }
    }
    return line_of<kGroup>([&](int i) -> u32 {
      return kHasHoles && counts.at[i] == 0 ? hole : kWhite<u8> + below_white.at[i];
    });
  }
};

} // namespace rowflow::kernels
