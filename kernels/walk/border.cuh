#pragma once

#include "walk/line.cuh"
#include "walk/row.cuh"

// Gives a window its neighbours, from other lanes or from the border of its own input frame.

namespace rowflow::kernels {

enum class Border { replicate, reflect, blank };

/// The position in [begin, end) whose sample stands in for the one at `position`.
template <Border kBorder> constexpr int inside(int position, int begin, int end) {
  const int last = end - 1;
  if constexpr (kBorder == Border::reflect) {
    // It goes round more than once only if the frame is smaller than the window.
    while (begin != last && (position < begin || position > last)) {
      position = 2 * (position < begin ? begin : last) - position;
    }
  }
  return position < begin ? begin : position > last ? last : position;
}

/// Whether a window centred on row `y` of the frame reaches outside it.
__forceinline__ bool near_edge(int y, int radius, const Bounds& frame) {
  return y - radius < frame.top || y + radius >= frame.bottom;
}

/// Widens a lane's cells by `kRadius` on each side.
template <class Shape, Border kBorder, int kRadius> class Columns {
  static constexpr int kPixels = Shape::kPixels;
  static constexpr bool kFills = kBorder != Border::blank && kRadius > 0;
  /// Then a lane at an edge has every pixel that its border repeats.
  static constexpr bool kFillsFromOwn = kFills && Shape::kAligned && kRadius < kPixels;
  static_assert(kRadius <= kWarpLanes / 2);

public:
  /// The border that it patches starts `skipped` pixels outside the frame.
  __forceinline__ Columns(const Place& place, const Bounds& frame, int skipped = 0)
      : place_(place), at_left_(place.x == frame.left),
        at_right_(place.x + kPixels == frame.right) {
    if constexpr (kFills && !kFillsFromOwn) {
      // The first half of the warp sees to the pixels left of the frame, and the rest to the right.
      constexpr int kHalf = kWarpLanes / 2;
      const int distance = place.lane % kHalf;
      const int outside = place.lane < kHalf ? frame.left - 1 - skipped - distance
                                             : frame.right + skipped + distance;
      to_ = outside - place.warp_x;
      from_ = inside<kBorder>(outside, frame.left, frame.right) - place.warp_x;
      const auto in_warp = [](u32 pixel) { return pixel < kWarpLanes * kPixels; };
      lane_patches_ = distance < kRadius && in_warp(to_) && in_warp(from_);
      warp_patches_ = __any_sync(kAllLanes, lane_patches_);
    }
  }

  /// Every input row goes through here first. Borders repeat whole columns, so what is then summed
  /// down the columns has its border too.
  template <class Row> __forceinline__ Row patched(Row row) const {
    if constexpr (kFills && !kFillsFromOwn) {
      if (warp_patches_) {
#pragma unroll
        for (auto& cells : row.cells) {
          patch(cells);
        }
      }
    }
    return row;
  }

  /// Cell `index` of a lane, which may lie up to `kRadius` outside its `own`.
  template <class Cell, int kCells>
  __forceinline__ Cell at(const Line<Cell, kCells>& own, int index) const {
    Cell cell = neighbour(own.at, index);
    if (kFillsFromOwn && (index < 0 ? at_left_ : index >= kCells && at_right_)) {
      cell = from_own(own.at, index);
    }
    return cell;
  }

  template <class Cell, int kCells>
  __forceinline__ Line<Cell, kCells + 2 * kRadius> widened(const Line<Cell, kCells>& own) const {
    Line<Cell, kCells + 2 * kRadius> line;
#pragma unroll
    for (int i = -kRadius; i < kCells + kRadius; ++i) {
      line.at[kRadius + i] = at(own, i);
    }
    return line;
  }

  /// Patches and widens one channel.
  template <class Cell, int kCells>
  __forceinline__ void widen(const Cell (&cells)[kCells],
                             Cell (&line)[kCells + 2 * kRadius]) const {
    auto own = line_of<kCells>([&](int i) { return cells[i]; });
    if (kFills && !kFillsFromOwn && warp_patches_) {
      patch(own.at);
    }
    set_cells(line, widened(own));
  }

private:
  static __forceinline__ u32 from_lane(u32 bits, int distance) {
    return distance == 0  ? bits
           : distance < 0 ? __shfl_up_sync(kAllLanes, bits, -distance)
                          : __shfl_down_sync(kAllLanes, bits, distance);
  }

  /// Cell `index` of a lane that had no end on either side.
  template <class Cell, int kCells>
  static __forceinline__ Cell neighbour(const Cell (&cells)[kCells], int index) {
    const int within = index & (kCells - 1);
    const int turns = (index - within) / kCells;
    const u32 bits = bits_of(cells[within]);
    if (!kPaired<Cell>) {
      return from_bits<Cell>(from_lane(bits, turns));
    }
    if (turns % 2 == 0) {
      return from_bits<Cell>(from_lane(bits, turns / 2));
    }
    return from_bits<Cell>(
        __byte_perm(from_lane(bits, (turns - 1) / 2), from_lane(bits, (turns + 1) / 2), 0x5432));
  }

  /// The same, for a lane that is a frame of its own.
  template <class Cell, int kCells>
  static __forceinline__ Cell from_own(const Cell (&cells)[kCells], int index) {
    const int first = fold(index);
    if constexpr (kPaired<Cell>) {
      const int second = fold(index + kCells);
      return {__byte_perm(cells[first % kCells].bits, cells[second % kCells].bits,
                          (first < kCells ? 0x10 : 0x32) | (second < kCells ? 0x5400 : 0x7600))};
    } else {
      return cells[first];
    }
  }

  /// `inside` for a lane, with no loop, so that unrolling makes it a constant.
  static constexpr int fold(int pixel) {
    const int clamped = inside<Border::replicate>(pixel, 0, kPixels);
    return kBorder == Border::reflect ? 2 * clamped - pixel : clamped;
  }

  /// Fills the pixels just outside the frame. Registers cannot be indexed, so the row goes
  /// through the warp's scratch.
  template <class Cell, int kCells> __forceinline__ void patch(Cell (&cells)[kCells]) const {
    using Sample = Either<kPaired<Cell>, u16, u32>;
    static_assert(kWarpLanes * sizeof cells <= kScratchBytes);
    const auto sample = [this](u32 pixel) -> Sample& {
      const u32 within = pixel % kPixels;
      return reinterpret_cast<Sample*>(
          place_.shared)[pixel - within + within % kCells * (kPixels / kCells) + within / kCells];
    };
    u8* own = place_.shared + place_.lane * sizeof cells;
    __syncwarp();
    store_cells(cells, own);
    __syncwarp();
    if (lane_patches_) {
      sample(to_) = sample(from_);
    }
    __syncwarp();
    load_cells(cells, own);
  }

  const Place& place_;
  bool at_left_;
  bool at_right_;
  bool warp_patches_ = false;
  bool lane_patches_ = false;
  u32 to_ = 0;
  u32 from_ = 0;
};

/// Blanks the pixels whose window reaches outside the frame.
template <int kRadiusX, int kRadiusY, class Row>
__forceinline__ void blank_edges(Row& row, int y, const Place& place, const Bounds& frame,
                                 u32 blank) {
  const int left = frame.left + kRadiusX;
  const int right = frame.right - kRadiusX;
  const bool whole_row = near_edge(y, kRadiusY, frame);
  if (whole_row || place.warp_x < left || place.warp_x + kWarpLanes * Row::kPixels > right) {
    const u32 kept = whole_row ? 0 : pixels_between<Row::kPixels>(place.x, left, right);
#pragma unroll
    for (auto& cells : row.cells) {
#pragma unroll
      for (int i = 0; i < Row::kCells; ++i) {
        cells[i] =
            select_pixels<Row::kCells>(kept, i, cells[i], from_bits<typename Row::Cell>(blank));
      }
    }
  }
}

} // namespace rowflow::kernels
