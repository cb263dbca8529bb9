#pragma once

#include "shared/holes.cuh"
#include "walk/pipeline.cuh"

// What a reduction sees in place of its input.

namespace rowflow::kernels {

/// Has `Stage`, which takes no parameters, count `View::of(row, parameters)`. The row goes on as it
/// was.
template <class View, class Stage> struct Seeing {
  template <class Shape, class Input> struct On : Stage::template On<Shape, Input> {
    using Base = typename Stage::template On<Shape, Input>;

    __forceinline__ On(const Place& place, const StageArguments& arguments)
        : Base(place, arguments) {}

    __forceinline__ Input result(const Input& row, int y) {
      Base::result(View::of(row, this->arguments.parameters), y);
      return row;
    }
  };
};

/// Its parameters are the hole and what stands in for it. With `kCounts`, each reading is 1.
template <bool kCounts> struct WithoutHoles {
  template <class Input> static __forceinline__ Input of(Input row, const u32* parameters) {
    using Value = Either<kSame<typename Input::Cell, float>, float, int>;
    const auto seen = [&](Value sample) -> Value {
      return !is_reading(sample, from_bits<Value>(parameters[0])) ? from_bits<Value>(parameters[1])
             : kCounts                                            ? 1
                                                                  : sample;
    };
#pragma unroll
    for (auto& cell : row.cells[0]) {
      cell = each_pixel(seen, cell);
    }
    return row;
  }
};

/// A pixel is black if its R, G or B reaches parameters[0].
struct WithoutClipped {
  template <class Input> static __forceinline__ Input of(Input row, const u32* parameters) {
    using Cell = typename Input::Cell;
#pragma unroll
    for (int i = 0; i < Input::kCells; ++i) {
      const u32 dropped =
          reaching(parameters[0], row.cells[0][i], row.cells[1][i], row.cells[2][i]);
#pragma unroll
      for (auto& cells : row.cells) {
        cells[i] = from_bits<Cell>(bits_of(cells[i]) & ~dropped);
      }
    }
    return row;
  }
};

} // namespace rowflow::kernels
