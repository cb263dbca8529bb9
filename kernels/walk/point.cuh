#pragma once

#include "walk/pipeline.cuh"

// Traversals for stages that see one pixel.

namespace rowflow::kernels {

/// `Stage::apply(cell, parameters)` on each channel from `kFirst` on. With 1, those are the U and V
/// that have joined a row.
template <class Stage, int kFirst = 0> struct Point {
  template <class Shape, class Input> struct On : Traversal<Input> {
    using Traversal<Input>::Traversal;

    __forceinline__ Input result(Input row, int /*y*/) const {
#pragma unroll
      for (int i = kFirst * Input::kCells; i < Input::kChannels * Input::kCells; ++i) {
        auto& cell = row.cells[i / Input::kCells][i % Input::kCells];
        cell = Stage::apply(cell, this->arguments.parameters);
      }
      return row;
    }
  };
};

/// The same on packed chroma. The luma among it is never stored, and so never computed.
template <class Stage> struct OnBypassed {
  template <class Shape, class Input> struct On : Traversal<Input> {
    using Traversal<Input>::Traversal;

    __forceinline__ Input result(const Input& row, int /*y*/) const { return row; }

    template <class Bypassed> __forceinline__ void adjust(Bypassed& bypassed) const {
#pragma unroll
      for (auto& cell : bypassed.at) {
        cell = Stage::apply(cell, this->arguments.parameters);
      }
    }
  };
};

/// `Stage::apply(red, green, blue)`, which leaves one channel.
template <class Stage> struct Mix {
  template <class Shape, class Input> struct On : Traversal<Input> {
    using Traversal<Input>::Traversal;
    using Output = Row<typename Input::Cell, 1, Input::kPixels>;

    __forceinline__ Output result(const Input& row, int /*y*/) const {
      Output mixed;
#pragma unroll
      for (int i = 0; i < Input::kCells; ++i) {
        mixed.cells[0][i] = Stage::apply(row.cells[0][i], row.cells[1][i], row.cells[2][i]);
      }
      return mixed;
    }
  };
};

} // namespace rowflow::kernels
