#pragma once

#include "walk/line.cuh"
#include "walk/row.cuh"

// A row's samples one by one, for stages whose arithmetic depends on where a pixel lies.

namespace rowflow::kernels {

// Conversions run at a quarter of the rate of additions, or less. In floats from 2^23 on, the
// lowest bits are the integer.
constexpr float kLifted = 1 << 23;

/// The first pixel of a cell, or with `is_second` the other of a pair.
template <class Cell> __forceinline__ float float_in(Cell cell, bool is_second = false) {
  if constexpr (kSame<Cell, float>) {
    return cell;
  } else {
    return __uint_as_float(
               __byte_perm(bits_of(cell), __float_as_uint(kLifted), is_second ? 0x7432 : 0x7410)) -
           kLifted;
  }
}

template <class Row> __forceinline__ float float_at(const Row& row, int channel, int pixel) {
  return float_in(row.cells[channel][pixel % Row::kCells], pixel >= Row::kCells);
}

/// Of a row with one channel of `Sample`s. A pixel outside the frame is in range too.
template <class Sample, class Row> __forceinline__ u32 level_at(const Row& row, int pixel) {
  return bits_of(row.cells[0][pixel % Row::kCells]) >> (pixel >= Row::kCells ? 16 : 0) &
         kWhite<Sample>;
}

/// An integer sample is the saturated floor, and 0 for NaN.
template <class Sample> __forceinline__ auto floor_to(float value) {
  if constexpr (kSame<Sample, float>) {
    return value;
  } else {
    return __float_as_uint(__fadd_rd(fminf(fmaxf(value, 0), kWhite<Sample>), kLifted)) & 0xffff;
  }
}

template <class Sample> __forceinline__ auto round_to(float value) {
  return floor_to<Sample>(kSame<Sample, float> ? value : value + 0.5F);
}

/// The row of `sample(channel, pixel)`.
template <class Output, class Function> __forceinline__ Output row_of(const Function& sample) {
  Output row;
#pragma unroll
  for (int channel = 0; channel < Output::kChannels; ++channel) {
    set_cells(row.cells[channel],
              line_of<Output::kPixels>([&](int pixel) { return sample(channel, pixel); }));
  }
  return row;
}

/// The row of its frame that a stage's row `y` is, or the nearest. In a stream, `whole` is the
/// frame in a band's coordinates, and the rows around it belong to the frames before and after.
template <class Shape> __forceinline__ int row_in_frame(int y, const Bounds& whole) {
  const int height = whole.bottom - whole.top;
  if constexpr (Shape::kStreamed) {
    const int row = (y - whole.top) % height;
    return row < 0 ? row + height : row;
  } else {
    return min(max(y, 0), height - 1);
  }
}

/// Where a lane loads from a plane of its own whose rows are whole lanes.
__forceinline__ int lane_in_frame(const Place& place, const Bounds& whole) {
  return place.x >= 0 && place.x < whole.right ? place.x : 0;
}

} // namespace rowflow::kernels
