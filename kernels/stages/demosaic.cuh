#pragma once

#include "shared/mosaic.cuh"
#include "walk/border.cuh"
#include "walk/pipeline.cuh"

namespace rowflow::kernels {

/// From a Bayer mosaic to RGB. Its parameters are the column and the row of red in the top left
/// 2x2. Its frame starts on an even pixel, and a reflected border keeps the pattern.
template <class Sample, bool kMalvar> struct Demosaic {
  template <class Shape, class Input> class On : public Traversal<Input> {
    using Cell = typename Input::Cell;
    static constexpr int kRadius = kMalvar ? 2 : 1;
    using Kept = Line<Cell, Input::kCells + 2 * kRadius>;

  public:
    using Output = Row<Cell, 3, Input::kPixels>;
    static constexpr int kRadiusX = kRadius;
    static constexpr int kRadiusY = kRadius;

    __forceinline__ On(const Place& place, const StageArguments& arguments)
        : Traversal<Input>(place, arguments), columns_(place, arguments.frame) {}

    __forceinline__ void take(const Input& row) {
#pragma unroll
      for (int i = 0; i < 2 * kRadius; ++i) {
        rows_[i] = rows_[i + 1];
      }
      columns_.widen(row.cells[0], rows_[2 * kRadius].at);
    }

    __forceinline__ Output result(const Input& /*newest*/, int y) {
      const Bounds& frame = this->arguments.frame;
      if (near_edge(y, kRadius, frame) && y >= frame.top && y < frame.bottom) {
        reflect_rows(y, frame);
      }
      const u32* parameters = this->arguments.parameters;
      const bool has_red = (y & 1) == parameters[1];
      const Output row = has_red == (parameters[0] != 0) ? sites<0>() : sites<1>();
      Output ordered = row;
#pragma unroll
      for (int i = 0; i < Input::kCells; ++i) {
        ordered.cells[0][i] = has_red ? row.cells[0][i] : row.cells[2][i];
        ordered.cells[2][i] = has_red ? row.cells[2][i] : row.cells[0][i];
      }
      return ordered;
    }

  private:
    __forceinline__ void reflect_rows(int y, const Bounds& frame) {
#pragma unroll
      for (int dy = -kRadius; dy <= kRadius; ++dy) {
        const int wanted = inside<Border::reflect>(y + dy, frame.top, frame.bottom) - y;
#pragma unroll
        for (int from = -kRadius; from <= kRadius; ++from) {
          if (dy != 0 && from != dy && from == wanted) {
            rows_[kRadius + dy] = rows_[kRadius + from];
          }
        }
      }
    }

    /// The row's own colour, green and the other, with green in the columns of that parity.
    template <int kGreenColumn> __forceinline__ Output sites() const {
      Output row;
#pragma unroll
      for (int i = 0; i < Input::kCells; ++i) {
        const Site<u32> site = site_at(i, i % 2 == kGreenColumn);
        row.cells[0][i] = from_bits<Cell>(site.own);
        row.cells[1][i] = from_bits<Cell>(site.green);
        row.cells[2][i] = from_bits<Cell>(site.other);
      }
      return row;
    }

    /// The two pixels of a pair are an even distance apart, and so of one colour.
    __forceinline__ Site<u32> site_at(int i, bool is_green) const {
      const auto bits = [&](int dx, int dy) {
        return bits_of(rows_[kRadius + dy].at[kRadius + i + dx]);
      };
      if constexpr (!kMalvar) {
        return interpolate_site<false>(is_green, bits, [](u32 sum, int shift) {
          const u32 half = 1 << shift >> 1;
          return kPaired<Cell> ? (sum + in_both(half)) >> shift & in_both(0xff)
                               : (sum + half) >> shift;
        });
      } else {
        const auto of_half = [&](int first_bit) {
          return interpolate_site<true>(
              is_green,
              [&](int dx, int dy) { return static_cast<int>(bits(dx, dy) >> first_bit & 0xffff); },
              [](int sum, int shift) {
                return min(max((sum + (1 << shift >> 1)) >> shift, 0), kWhite<Sample>);
              });
        };
        const Site<int> low = of_half(0);
        const Site<int> high = kPaired<Cell> ? of_half(16) : Site<int>{};
        return {pair_of(low.own, high.own).bits, pair_of(low.green, high.green).bits,
                pair_of(low.other, high.other).bits};
      }
    }

    Columns<Shape, Border::reflect, kRadius> columns_;
    Kept rows_[2 * kRadius + 1]{};
  };
};

} // namespace rowflow::kernels
