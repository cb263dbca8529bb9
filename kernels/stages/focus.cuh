#pragma once

#include "stages/gradient.cuh"
#include "walk/border.cuh"
#include "walk/pipeline.cuh"
#include "walk/reduce.cuh"
#include "walk/share.cuh"

namespace rowflow::kernels {

/// Sums gx^2 + gy^2, and hands on the centre row of its window.
template <class Sample> struct Focus {
  template <class Shape, class Input> class On : public Traversal<Input> {
    using Cell = typename Input::Cell;
    using Sum = SumOf<Cell>;
    static constexpr int kCells = Input::kCells;

    struct Line {
      Cell cells[Input::kChannels][kCells + 2];
    };

  public:
    static constexpr int kRadiusX = 1;
    static constexpr int kRadiusY = 1;
    static constexpr bool kCounts = true;

    __forceinline__ On(const Place& place, const StageArguments& arguments)
        : Traversal<Input>(place, arguments), share_(place, arguments.region),
          columns_(place, arguments.frame) {}

    __forceinline__ void take(const Input& row) {
      rows_[0] = rows_[1];
      rows_[1] = rows_[2];
#pragma unroll
      for (int channel = 0; channel < Input::kChannels; ++channel) {
        columns_.widen(row.cells[channel], rows_[2].cells[channel]);
      }
    }

    __forceinline__ Input result(const Input& /*newest*/, int y) {
      const Bounds& frame = this->arguments.frame;
      if (near_edge(y, kRadiusY, frame)) {
        if (y == frame.top) {
          rows_[0] = rows_[1];
        }
        if (y == frame.bottom - 1) {
          rows_[2] = rows_[1];
        }
      }
      if (share_.has_row(y)) {
#pragma unroll
        for (int channel = 0; channel < Input::kChannels; ++channel) {
          add_row(channel);
        }
      }
      Input centre;
#pragma unroll
      for (int i = 0; i < Input::kChannels * kCells; ++i) {
        centre.cells[i / kCells][i % kCells] = rows_[1].cells[i / kCells][1 + i % kCells];
      }
      return centre;
    }

    __forceinline__ void finish() const {
      // A frame's integer sum can take 67 bits, so its halves are added apart.
      constexpr bool kIsWhole = kSame<Sum, double>;
      const Summaries<Sum, Input::kChannels, 0, kIsWhole ? 1 : 2> block(this->place,
                                                                        this->arguments);
#pragma unroll
      for (int channel = 0; channel < Input::kChannels; ++channel) {
        if constexpr (kIsWhole) {
          block.offer_sum(channel, 0, sums_[channel]);
        } else {
          block.offer_sum(channel, 0, sums_[channel] & 0xffffffff);
          block.offer_sum(channel, 1, sums_[channel] >> 32);
        }
      }
      block.send();
    }

  private:
    __forceinline__ void add_row(int channel) {
      Sum& sum = sums_[channel];
      // An 8-bit pixel adds at most 20 x 255^2, so a float holds the sum of 12 exactly.
      static_assert(!kPaired<Cell> || kCells <= 12);
      Two<float> row{};
#pragma unroll
      for (int i = 0; i < kCells; ++i) {
        const auto gradient = Sobel<Sample>::gradient(
            [&](int dx, int dy) { return rows_[1 + dy].cells[channel][1 + i + dx]; });
        const auto add_square = [&](auto slope) {
          if constexpr (kPaired<Cell>) {
            const Two<float> both = to_floats(slope);
            row = {fmaf(both.low, both.low, row.low), fmaf(both.high, both.high, row.high)};
          } else if constexpr (kSame<Cell, int>) {
            sum += i64{slope} * slope;
          } else {
            sum = fma(double{slope}, double{slope}, sum);
          }
        };
        add_square(share_.or_zeros(i, gradient.x));
        add_square(share_.or_zeros(i, gradient.y));
      }
      if constexpr (kPaired<Cell>) {
        constexpr float kScale = 1 / (kHalfUnit * kHalfUnit);
        sum += __float2uint_rz(row.low * kScale) + __float2uint_rz(row.high * kScale);
      }
    }

    Share<Shape, Input> share_;
    Columns<Shape, Border::replicate, kRadiusX> columns_;
    Line rows_[3]{};
    Sum sums_[Input::kChannels]{};
  };
};

} // namespace rowflow::kernels
