#pragma once

#include "walk/packing.cuh"

// A sink takes a walk's rows in order, and writes the bytes of its warp's own pixels and no others.

namespace rowflow::kernels {

/// Writes `length` bytes from the warp's scratch, which holds them from `start` on. Whatever the
/// alignment, all but the first and last few go out as whole vectors, side by side.
template <int kMostBytes, bool kAligned>
__forceinline__ void write_from_scratch(const Place& place, int start, u8* to, int length) {
  constexpr int kVector = 16;
  const int head = kAligned ? 0 : min(-misalignment(to, kVector) & (kVector - 1), length);
  const int tail = head + ((length - head) & -kVector);
  const int skew = (start + head) & 3;
#pragma unroll
  for (int round = 0; round * kWarpLanes * kVector < kMostBytes; ++round) {
    const int offset = head + (round * kWarpLanes + place.lane) * kVector;
    if (offset < tail) {
      const auto* from = reinterpret_cast<const u32*>(place.shared + start + offset - skew);
      Words<4> words;
      if constexpr (kAligned) {
        words.load(from);
      } else {
#pragma unroll
        for (int i = 0; i < 4; ++i) {
          words.at[i] = __funnelshift_r(from[i], from[i + 1], 8 * skew);
        }
      }
      words.store(to + offset);
    }
  }
  const bool at_head = place.lane < kVector;
  const int offset = at_head ? place.lane : tail + place.lane - kVector;
  if (!kAligned && offset < (at_head ? head : length)) {
    to[offset] = place.shared[start + offset];
  }
}

/// Alpha or packed chroma goes out as it came in.
struct KeepBypassed {
  template <class Packed, class Bypassed>
  static __forceinline__ void fill(Packed& slots, const Bypassed& bypassed) {
    slots = bypassed;
  }
};

/// Opaque alpha, or packed chroma with no colour.
template <u32 kValue> struct SetBypassed {
  template <class Packed, class Bypassed>
  static __forceinline__ void fill(Packed& slots, const Bypassed& /*bypassed*/) {
    using Cell = typename Packed::Cell;
#pragma unroll
    for (Cell& slot : slots.at) {
      slot = from_bits<Cell>(kPaired<Cell> ? in_both(kValue) : kValue);
    }
  }
};

/// Writes one plane.
template <class Packing, class BypassRule = KeepBypassed> struct PlaneSink {
  template <class Shape> class On {
    using Packed = Slots<Packing, Shape::kPixels>;
    using Input = typename Packed::Active;
    static constexpr int kLaneBytes = 4 * Packed::kWords;
    /// A wide lane's vectors would each fill only a part of every sector that they touch.
    static constexpr bool kIsNarrow = kLaneBytes <= 24;

  public:
    __forceinline__ On(const PlaneArguments& plane, const Place& place)
        : plane_(plane), place_(place) {
      const Bounds& owned = place.owned;
      const bool has_whole_lanes = (owned.right & (Shape::kPixels - 1)) == 0;
      direct_ = kIsNarrow && (Shape::kAligned || (plane.sink_aligned & has_whole_lanes));
      owns_ = plane.sink != nullptr && place.x >= owned.left && place.x < owned.right;
      next_ = plane.sink + static_cast<i64>(owned.top) * plane.sink_pitch +
              (direct_ ? place.x : owned.left) * Packing::kPixelBytes;
    }

    template <class Bypassed> __forceinline__ void put(Input row, const Bypassed& bypassed) {
      Packed slots;
      if constexpr (Packing::kHasBypassed) {
        BypassRule::fill(slots, bypassed);
      }
      if constexpr (Packing::kPacksChroma && !Shape::kAligned) {
        repeat_last_pixel(row.cells[0], place_.x, plane_.width);
      }
      slots.set_active(row);
      // Only what every lane agrees on may lead to the scratch, or the compiler fears for the warp.
      if (direct_) {
        if (owns_) {
          slots.pack().store(next_);
        }
      } else if (plane_.sink != nullptr) {
        write_through_scratch(slots.pack());
      }
      next_ += plane_.sink_pitch;
    }

  private:
    __forceinline__ void write_through_scratch(const Words<Packed::kWords>& words) const {
      const Bounds& owned = place_.owned;
      const int pixels = owned.right - owned.left;
      __syncwarp();
      words.store(place_.shared + place_.lane * kLaneBytes);
      __syncwarp();
      write_from_scratch<kWarpLanes * kLaneBytes, Shape::kAligned && kLaneBytes % 16 == 0>(
          place_, (owned.left - place_.warp_x) * Packing::kPixelBytes, next_,
          (Packing::kPacksChroma ? (pixels + 1) & ~1 : pixels) * Packing::kPixelBytes);
    }

    const PlaneArguments& plane_;
    Place place_;
    u8* next_;
    bool direct_; ///< Each lane of the warp stores its own vectors.
    bool owns_;
  };
};

} // namespace rowflow::kernels
