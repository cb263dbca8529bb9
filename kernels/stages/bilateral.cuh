#pragma once

#include "shared/bilateral.cuh"
#include "walk/samples.cuh"
#include "walk/tile.cuh"

// Means in which a neighbour counts for less the further away it is, in place and in value.

namespace rowflow::kernels {

/// A disc of `kRadius` pixels, in a plane that may be subsampled. R, G and B share their weights.
template <int kRadius, int kShiftX, int kShiftY> struct BilateralDisc : TileStage {
  static constexpr int kRadiusX = kRadius >> kShiftX;
  static constexpr int kRadiusY = kRadius >> kShiftY;
  template <class Input> static constexpr int kCoupled = Input::kChannels == 3 ? 3 : 1;

  static constexpr int pixels_across(int dx) { return dx * (1 << kShiftX); }
  static constexpr int pixels_down(int dy) { return dy * (1 << kShiftY); }
  static constexpr bool has_neighbour(int dx, int dy) {
    return (dx != 0 || dy != 0) && is_in_disc(pixels_across(dx), pixels_down(dy), kRadius);
  }

  /// A lane's pixels of row `dy`, widened only as far as the disc reaches in that row.
  template <class Tile, class Own>
  static __forceinline__ auto widened(const Tile& tile, const Own& own, int dy) {
    return line_of<Own::kCount + 2 * kRadiusX>([&](int i) {
      const int x = i - kRadiusX;
      const int beyond = x < 0 ? -x : x - Own::kCount + 1;
      return beyond <= 0 || has_neighbour(beyond, dy) ? tile.columns.at(own, x) : own.at[0];
    });
  }
};

/// For 8-bit samples. The parameters are the address of the tables of weights. Sums are whole
/// numbers, so their order does not matter.
template <int kRadius, int kShiftX, int kShiftY>
struct BilateralOfBytes : BilateralDisc<kRadius, kShiftX, kShiftY> {
  using Disc = BilateralDisc<kRadius, kShiftX, kShiftY>;

  template <class Tile> static __forceinline__ void prepare(const Tile& tile) {
    constexpr int kBytes =
        shared_weight_bytes(kRadius, Disc::template kCoupled<typename Tile::Input>);
    const uint4* tables = table_in<uint4>(tile.arguments.parameters);
#pragma unroll
    for (int first = 0; first < kBytes / 16; first += kWarpLanes) {
      const int index = first + tile.place.lane;
      reinterpret_cast<uint4*>(tile.room())[index] = __ldg(tables + index);
    }
    __syncwarp();
  }

  template <class Tile> static __forceinline__ auto of_tile(const Tile& tile, int first_channel) {
    constexpr int kChannels = Disc::template kCoupled<typename Tile::Input>;
    constexpr int kPixels = Tile::Input::kPixels;
    constexpr bool kIsShared = shared_weight_bytes(kRadius, kChannels) > 0;
    constexpr int kUnrolledRows = kRadius <= 3 ? 2 * Disc::kRadiusY + 1 : 1;

    // Twice the samples, so that a difference is an entry's offset in bytes.
    const auto doubled = [&](int dy, int channel) {
      const auto cells = tile.ring.cells(dy, first_channel + channel);
      return unpaired(line_of<kPixels / 2>([&](int i) {
        return as_lanes<u32>(Pair{2 * cells.at[i].bits & in_both(2 * kWhite<u8>)});
      }));
    };
    const u8* base = kIsShared ? tile.place.counters : table_in<u8>(tile.arguments.parameters);
    const u32 tables = kIsShared ? tile.room() - base : 0;

    const auto centre = line_of<kChannels>([&](int channel) { return doubled(0, channel); });
    auto totals = line_of<kPixels>([](int /*i*/) { return u32{kCentreWeight}; });
    auto sums = line_of<kChannels>([&](int channel) {
      return line_of<kPixels>([&](int i) { return kCentreWeight * centre.at[channel].at[i]; });
    });
#pragma unroll kUnrolledRows
    for (int dy = -Disc::kRadiusY; dy <= Disc::kRadiusY; ++dy) {
      const auto row = line_of<kChannels>(
          [&](int channel) { return Disc::widened(tile, doubled(dy, channel), dy); });
#pragma unroll
      for (int x = 0; x <= 2 * Disc::kRadiusX; ++x) {
        const int dx = x - Disc::kRadiusX;
        if (Disc::has_neighbour(dx, dy)) {
          const u8* table =
              base + weight_table_bytes(kChannels) *
                         weight_table_of(Disc::pixels_across(dx), Disc::pixels_down(dy));
#pragma unroll
          for (int i = 0; i < kPixels; ++i) {
            u32 offset = tables;
#pragma unroll
            for (int channel = 0; channel < kChannels; ++channel) {
              offset = __usad(row.at[channel].at[i + x], centre.at[channel].at[i], offset);
            }
            const u16* entry = reinterpret_cast<const u16*>(table + offset);
            const u32 weight = kIsShared ? *entry : __ldg(entry);
            totals.at[i] += weight;
#pragma unroll
            for (int channel = 0; channel < kChannels; ++channel) {
              sums.at[channel].at[i] += weight * row.at[channel].at[i + x];
            }
          }
        }
      }
    }
    return row_of<RowOfTile<Tile, kChannels>>([&](int channel, int i) {
      const float twice = static_cast<float>(sums.at[channel].at[i]) / totals.at[i];
      return __float_as_uint(__fadd_rd(fmaf(twice, 0.5F, 0.5F), kLifted));
    });
  }
};

/// For wider samples. The parameters scale a difference and a squared distance to exponents. Floats
/// are summed in the order of the stage's own frame, which the pass may have flipped.
template <class Sample, int kRadius, int kShiftX, int kShiftY, bool kFlipX, bool kFlipY>
struct BilateralOfReals : BilateralDisc<kRadius, kShiftX, kShiftY> {
  using Disc = BilateralDisc<kRadius, kShiftX, kShiftY>;

  template <class Tile> static __forceinline__ auto of_tile(const Tile& tile, int first_channel) {
    constexpr int kChannels = Disc::template kCoupled<typename Tile::Input>;
    constexpr int kPixels = Tile::Input::kPixels;
    const float by_difference = from_bits<float>(tile.arguments.parameters[0]);
    const float by_distance = from_bits<float>(tile.arguments.parameters[1]);
    const auto floats = [&](int dy, int channel) {
      const auto cells = tile.ring.cells(dy, first_channel + channel);
      return line_of<kPixels>([&](int i) { return float_in(cells.at[i]); });
    };

    const auto centre = line_of<kChannels>([&](int channel) { return floats(0, channel); });
    auto totals = line_of<kPixels>([](int /*i*/) { return 1.0F; });
    Line<Line<float, kPixels>, kChannels> sums{};
#pragma unroll 1
    for (int down = -Disc::kRadiusY; down <= Disc::kRadiusY; ++down) {
      const auto row = line_of<kChannels>([&](int channel) {
        return Disc::widened(tile, floats(kFlipY ? -down : down, channel), down);
      });
#pragma unroll
      for (int across = -Disc::kRadiusX; across <= Disc::kRadiusX; ++across) {
        if (Disc::has_neighbour(across, down)) {
          const int x = Disc::kRadiusX + (kFlipX ? -across : across);
          const int dx = Disc::pixels_across(across);
          const int dy = Disc::pixels_down(down);
          const float of_place = (dx * dx + dy * dy) * by_distance;
#pragma unroll
          for (int i = 0; i < kPixels; ++i) {
            const auto steps = line_of<kChannels>(
                [&](int channel) { return row.at[channel].at[i + x] - centre.at[channel].at[i]; });
            const float scaled =
                by_difference * joined<kChannels>([&](int at) { return fabsf(steps.at[at]); },
                                                  [](float a, float b) { return a + b; });
            const float exponent = scaled * scaled + of_place;
            const float weight = half_to_the(exponent);
            const bool counts = exponent < kFaintestExponent;
            totals.at[i] += counts ? weight : 0;
#pragma unroll
            for (int channel = 0; channel < kChannels; ++channel) {
              sums.at[channel].at[i] += counts ? weight * steps.at[channel] : 0;
            }
          }
        }
      }
    }
    return row_of<RowOfTile<Tile, kChannels>>([&](int channel, int i) {
      return round_to<Sample>(centre.at[channel].at[i] + sums.at[channel].at[i] / totals.at[i]);
    });
  }

private:
  static __forceinline__ float half_to_the(float exponent) {
    const float lifted = exponent + kRoundingLift;
    return from_bits<float>(bits_of(two_to_the(lifted - kRoundingLift - exponent)) -
                            (bits_of(lifted) << 23));
  }
};

} // namespace rowflow::kernels
