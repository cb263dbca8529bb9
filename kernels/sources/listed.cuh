#pragma once

#include "sources/remap.cuh"
#include "sources/resize.cuh"

// Samplers for what the usual ones cannot do: fields, holes, and areas that overhang a plane.

namespace rowflow::kernels {

/// A resize by lists of weighted taps.
template <bool kSkipsHoles> struct Listed {
  static constexpr int kBatch = 2;

  template <int kCount, class Reader, class Column>
  static __forceinline__ auto run(const Reader& texels, int y, Column column) {
    const Gather& gather = texels.plane.gather;
    const auto fill = texels.fill();
    WeightedMean<typename Reader::Sample> means[kCount][Reader::kCount];
#pragma unroll 1
    for (u32 down = 0; down < gather.down.input; ++down) {
      const AxisTap row = load_tap(gather.down, gather.rows, y * gather.down.input + down);
#pragma unroll 1
      for (u32 across = 0; across < gather.across.input; ++across) {
#pragma unroll
        for (int i = 0; i < kCount; ++i) {
          const AxisTap tap =
              load_tap(gather.across, gather.columns, column(i) * gather.across.input + across);
          const auto pixel = texels.at(tap.first, row.first);
          const u64 weight = static_cast<u64>(row.weight) * static_cast<u32>(tap.weight);
#pragma unroll
          for (int k = 0; k < Reader::kCount; ++k) {
            means[i][k].add(pixel.at[k],
                            !kSkipsHoles || is_reading(pixel.at[k], fill.at[k]) ? weight : 0);
          }
        }
      }
    }
    return line_of<kCount>([&](int i) {
      return line_of<Reader::kCount>([&](int k) { return means[i][k].or_else(fill.at[k]); });
    });
  }
};

/// A remap of gray that has holes.
template <bool kNarrow> struct MappedReadings {
  static constexpr int kBatch = 2;

  template <int kCount, class Reader, class Column>
  static __forceinline__ auto run(const Reader& texels, int y, Column column) {
    const Gather& gather = texels.plane.gather;
    return line_of<kCount>([&](int i) {
      const Position at =
          Mapped<kNarrow>::position(Mapped<kNarrow>::row_of_map(gather, y), column(i), y);
      return typename Reader::Pixel{
          {mean_of_readings(at.x, at.y, gather.width, gather.height, texels.fill().at[0],
                            [&](int x, int row) { return texels.at(x, row).at[0]; })}};
    });
  }
};

} // namespace rowflow::kernels
