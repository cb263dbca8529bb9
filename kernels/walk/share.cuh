#pragma once

#include "walk/row.cuh"

namespace rowflow::kernels {

/// The part of a statistic's region that one lane sees to: halos compute a pixel more than once,
/// and only the warp that owns it may count it.
template <class Shape, class Input> class Share {
  using Cell = typename Input::Cell;

public:
  __forceinline__ Share(const Place& place, const Bounds& region)
      : left(max(region.left, place.owned.left)), right(min(region.right, place.owned.right)),
        top_(max(region.top, place.owned.top)) {
    const u32 pixels = pixels_between<Input::kPixels>(place.x, left, right);
    warp_rows_ = left < right ? max(min(region.bottom, place.owned.bottom) - top_, 0) : 0;
    rows_ = pixels != 0 ? warp_rows_ : 0;
#pragma unroll
    for (int i = 0; i < Input::kCells; ++i) {
      masks_[i] = bits_of(select_pixels<Input::kCells>(pixels, i, from_bits<Cell>(~0U), Cell{}));
    }
  }

  /// Whether the lane has any pixel of row `y`.
  __forceinline__ bool has_row(int y) const { return static_cast<u32>(y - top_) < rows_; }
  __forceinline__ bool warp_has_row(int y) const { return static_cast<u32>(y - top_) < warp_rows_; }
  __forceinline__ bool warp_has_any() const { return warp_rows_ != 0; }

  /// For a row that the lane has: `value`, made from cell `index`, with no bit set for pixels that
  /// are not the lane's.
  template <class Lane> __forceinline__ Lane or_zeros(int index, Lane value) const {
    return Shape::kAligned ? value : from_bits<Lane>(bits_of(value) & masks_[index]);
  }

  /// The same with the bits of `filler` set for them.
  __forceinline__ Cell or_bits(int index, Cell cell, u32 filler) const {
    const u32 mask = masks_[index];
    return Shape::kAligned ? cell : from_bits<Cell>((bits_of(cell) & mask) | (filler & ~mask));
  }

  /// The warp's columns.
  int left;
  int right;

private:
  int top_;
  u32 warp_rows_;
  u32 rows_;
  u32 masks_[Input::kCells];
};

} // namespace rowflow::kernels
