#pragma once

#include "shared/tone_tables.cuh"
#include "walk/pipeline.cuh"
#include "walk/samples.cuh"

// Stages that look up the tables which were made of their input's counts.

namespace rowflow::kernels {

/// From 16 bits to 8.
struct LookUpBytes {
  template <class Shape, class Input> struct On : Traversal<Input> {
    using Traversal<Input>::Traversal;
    using Output = Row<Pair, 1, Input::kPixels>;

    __forceinline__ Output result(const Input& row, int /*y*/) const {
      return row_of<Output>([&](int /*channel*/, int i) -> u32 {
        return __ldg(table_in<u8>(this->arguments.parameters) + level_at<u16>(row, i));
      });
    }
  };
};

/// Blends the entries of the four nearest tiles. After the address, parameters are the tiles in a
/// pixel, across and down.
template <class Sample, int kTiles> struct BlendTiles {
  template <class Shape, class Input> struct On : Traversal<Input> {
    using Traversal<Input>::Traversal;

    __forceinline__ Input result(const Input& row, int y) const {
      constexpr u32 kLevels = kWhite<Sample> + 1;
      const u32* parameters = this->arguments.parameters;
      const Bounds& whole = this->arguments.region;
      const TilePair down =
          tiles_around(row_in_frame<Shape>(y, whole), from_bits<float>(parameters[3]), kTiles);
      const Sample* upper = table_in<Sample>(parameters) + down.first * kTiles * kLevels;
      const Sample* lower = table_in<Sample>(parameters) + down.second * kTiles * kLevels;
      return row_of<Input>([&](int /*channel*/, int i) {
        const TilePair across = tiles_around(min(max(this->place.x + i, 0), whole.right - 1),
                                             from_bits<float>(parameters[2]), kTiles);
        const auto column = [&](int tile) {
          const u32 entry = tile * kLevels + level_at<Sample>(row, i);
          return blended(float_in<int>(__ldg(upper + entry)), float_in<int>(__ldg(lower + entry)),
                         down.share);
        };
        return round_to<Sample>(blended(column(across.first), column(across.second), across.share));
      });
    }
  };
};

} // namespace rowflow::kernels
