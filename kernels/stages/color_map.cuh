#pragma once

#include "walk/pipeline.cuh"
#include "walk/samples.cuh"

namespace rowflow::kernels {

/// Its table has a word for each level, with red in the lowest byte.
template <class Sample> struct ColorMap {
  template <class Shape, class Input> struct On : Traversal<Input> {
    using Traversal<Input>::Traversal;
    using Output = Row<Pair, 3, Input::kPixels>;

    __forceinline__ Output result(const Input& row, int /*y*/) const {
      const auto colours = line_of<Input::kPixels>([&](int i) {
        return __ldg(table_in<u32>(this->arguments.parameters) + level_at<Sample>(row, i));
      });
      Output coloured;
#pragma unroll
      for (int i = 0; i < 3 * Output::kCells; ++i) {
        // A word's top byte is 0.
        coloured.cells[i % 3][i / 3] = {__byte_perm(
            colours.at[i / 3], colours.at[i / 3 + Output::kCells], 0x3430 + 0x0101 * (i % 3))};
      }
      return coloured;
    }
  };
};

} // namespace rowflow::kernels
