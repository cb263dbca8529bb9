#pragma once

#include "shared/edge_map.cuh"
#include "walk/packing.cuh"

namespace rowflow::kernels {

/// Gives white for each edge of a linked map. Its plane's source is the map's origin.
template <class Packing> struct BitmapSource {
  template <class Shape> class On {
    using Bits = Either<Shape::kPixels == 16, u16, u8>;

  public:
    using Bypassed = Slots<Packing, Shape::kPixels>;
    using Output = typename Bypassed::Active;
    using Fetched = u32;
    static constexpr bool kLoadsAhead = true;

    __forceinline__ On(const PlaneArguments& plane, const Place& /*place*/, int x,
                       const Bounds& needed)
        : plane_(plane), x_(x), y_(needed.top),
          rows_(x >= 0 && x < plane.readable.right ? min(needed.bottom, plane.readable.bottom)
                                                   : 0) {}

    __forceinline__ void fetch(Fetched& fetched) {
      fetched = 0;
      if (y_ >= 0 && y_ < rows_) {
        const EdgeWord* word =
            reinterpret_cast<const EdgeWord*>(plane_.source + y_ * plane_.source_pitch) +
            x_ / kEdgeWordPixels;
        fetched = __ldg(reinterpret_cast<const Bits*>(&word->edges) +
                        x_ % kEdgeWordPixels / Shape::kPixels);
      }
      ++y_;
    }

    static __forceinline__ Output unpack(Fetched bits, Bypassed& bypassed) {
      bypassed = {};
      const u32 paired = bits | bits >> Output::kCells << 16;
      Output row;
#pragma unroll
      for (int i = 0; i < Output::kCells; ++i) {
        row.cells[0][i] = {(paired >> i & in_both(1)) * kWhite<u8>};
      }
      return row;
    }

  private:
    const PlaneArguments& plane_;
    int x_;
    int y_;
    int rows_;
  };
};

} // namespace rowflow::kernels
