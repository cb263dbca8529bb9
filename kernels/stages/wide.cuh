#pragma once

#include "stages/mask.cuh"
#include "stages/rank.cuh"
#include "walk/border.cuh"
#include "walk/pipeline.cuh"

// Rectangles that are too tall for a tile. Such a window has a pass of its own, whose source folds
// the columns by loading their rows again, and whose stage folds those along the row.

namespace rowflow::kernels {

/// Folds by adding. `Result` makes a mean of that. A cell holds the sum of 127 samples.
template <class Result> struct Summed {
  /// Floats would drift, and never lose a NaN.
  template <class Cell> static constexpr bool kSlides = !kSame<Cell, float>;

  template <class Cell> __forceinline__ Cell operator()(Cell a, Cell b) const {
    return add_product<1>(a, b);
  }
  template <class Sum> static __forceinline__ auto finish(Sum sum) { return Result::of(sum); }
};

template <bool kGreatest> struct Picked : PickExtreme<kGreatest> {
  template <class Cell> static constexpr bool kSlides = false;

  template <class Cell> static __forceinline__ Cell finish(Cell extreme) { return extreme; }
};

/// Gives the fold of each column in place of its middle sample: in the samples that stages work on,
/// or with `kOfBypassed` in packed chroma.
template <class Plain, class Fold, int kRadius, Border kBorder, bool kOfBypassed>
struct FoldedColumns {
  template <class Shape> class On {
    using Rows = typename Plain::template On<Shape>;

  public:
    using Bypassed = typename Rows::Bypassed;
    using Output = typename Rows::Output;
    static constexpr bool kLoadsAhead = false;

    struct Fetched {
      Bypassed middle;
      Bypassed folded;
    };

    __forceinline__ On(const PlaneArguments& plane, const Place& place, int x, const Bounds& needed)
        : rows_(plane, place, x,
                {needed.left, needed.top - kRadius, needed.right, needed.bottom + kRadius}),
          frame_(plane.readable), top_(needed.top), y_(needed.top) {}

    __forceinline__ void fetch(Fetched& fetched) {
      fetched.middle = row(y_);
      if constexpr (Fold::template kSlides<typename Output::Cell>) {
        fetched.folded = slid();
      } else {
        fetched.folded = around_core();
      }
      ++y_;
    }

    static __forceinline__ Output unpack(const Fetched& fetched, Bypassed& bypassed) {
      bypassed = kOfBypassed ? fetched.folded : fetched.middle;
      return (kOfBypassed ? fetched.middle : fetched.folded).template active<false>();
    }

  private:
    /// So many windows share the fold of the rows that they all have.
    static constexpr int kSharers = 8;

    __forceinline__ Bypassed row(int y) const {
      typename Rows::Fetched bytes;
      rows_.fetch_ahead(bytes, inside<kBorder>(y, frame_.top, frame_.bottom) - (top_ - kRadius));
      Bypassed samples;
      Rows::unpack(bytes, samples);
      return samples;
    }

    template <class Join> __forceinline__ void fold_in(Bypassed& total, int y, Join join) const {
      const Bypassed samples = row(y);
#pragma unroll
      for (int i = 0; i < Bypassed::kCount; ++i) {
        total.at[i] = join(total.at[i], samples.at[i]);
      }
    }

    /// Rows `first` to `last`.
    __forceinline__ void keep(int first, int last) {
      kept_ = row(first);
#pragma unroll 2
      for (int y = first + 1; y <= last; ++y) {
        fold_in(kept_, y, Fold{});
      }
    }

    __forceinline__ Bypassed slid() {
      if (y_ == top_) {
        keep(y_ - kRadius, y_ + kRadius);
      } else {
        fold_in(kept_, y_ + kRadius, Fold{});
        fold_in(kept_, y_ - kRadius - 1, [](auto a, auto b) { return add_product<-1>(a, b); });
      }
      return kept_;
    }

    __forceinline__ Bypassed around_core() {
      const int rows_above = kSharers - 1 - (y_ - top_) % kSharers;
      if (rows_above == kSharers - 1) {
        keep(y_ - kRadius + rows_above, y_ + kRadius);
      }
      Bypassed total = kept_;
#pragma unroll 1
      for (int i = 0; i < kSharers - 1; ++i) {
        fold_in(total, i < rows_above ? y_ - kRadius + i : y_ + kRadius - (i - rows_above), Fold{});
      }
      return total;
    }

    Rows rows_;
    const Bounds& frame_;
    int top_;
    int y_;
    Bypassed kept_{};
  };
};

/// The stage that follows that source. A window is the tail of one lane, some whole lanes, and the
/// head of another.
template <class Fold, int kAcross, int kDown> struct FoldedRow {
  static constexpr int kRadiusX = kAcross;
  static constexpr int kRadiusY = kDown;

  template <class Cell, int kCells>
  static __forceinline__ void apply(Cell (&cells)[kCells], int lane) {
    using Scalar = Either<kSame<Cell, float>, float, int>;
    const auto own = unpaired(line_of<kCells>([&](int i) { return as_lanes<Scalar>(cells[i]); }));
    constexpr int kPixels = decltype(own)::kCount;
    constexpr int kLanes = halo_lanes(kAcross, kPixels);
    static_assert(2 * kAcross >= kPixels && 2 * kLanes < kWarpLanes);

    auto heads = own;
    auto tails = own;
#pragma unroll
    for (int i = 1; i < kPixels; ++i) {
      heads.at[i] = Fold{}(heads.at[i - 1], own.at[i]);
      tails.at[kPixels - 1 - i] = Fold{}(tails.at[kPixels - i], own.at[kPixels - 1 - i]);
    }
    // Lanes and pixels count from the first lane that any window touches.
    const auto from_lane = [lane](Scalar value, int index) {
      return __shfl_sync(kAllLanes, value, lane + index - kLanes);
    };
    const auto wholes = line_of<2 * kLanes + 1>([&](int i) { return from_lane(tails.at[0], i); });
    set_cells(cells, line_of<kPixels>([&](int i) {
                const int first = kLanes * kPixels + i - kAcross;
                const int last = first + 2 * kAcross;
                Scalar total = Fold{}(from_lane(tails.at[first % kPixels], first / kPixels),
                                      from_lane(heads.at[last % kPixels], last / kPixels));
#pragma unroll
                for (int whole = 0; whole <= 2 * kLanes; ++whole) {
                  if (whole > first / kPixels && whole < last / kPixels) {
                    total = Fold{}(total, wholes.at[whole]);
                  }
                }
                return Fold::finish(total);
              }));
  }
};

/// A window that is there only for its blank border.
template <int kAcross, int kDown> struct Untouched {
  static constexpr int kRadiusX = kAcross;
  static constexpr int kRadiusY = kDown;

  template <class Cells> static __forceinline__ void apply(Cells& /*cells*/, int /*lane*/) {}
};

/// The traversal of both. It keeps no rows.
template <class Stage, Border kBorder> struct AlongRow {
  template <class WalkShape, class Input> struct On : Traversal<Input> {
    using Traversal<Input>::Traversal;
    static constexpr int kRadiusX = Stage::kRadiusX;

    __forceinline__ Input result(Input row, int y) const {
      const Place& place = this->place;
      const Bounds& frame = this->arguments.frame;
      if (place.warp_x < frame.left || place.warp_x + kWarpLanes * Input::kPixels > frame.right) {
        constexpr int kAtOnce = kWarpLanes / 2;
        using Sides = Columns<Shape<Input::kPixels, false, 1>, kBorder, kAtOnce>;
#pragma unroll 1
        for (int filled = 0; filled < kRadiusX; filled += kAtOnce) {
          row = Sides(place, frame, filled).patched(row);
        }
      }
#pragma unroll
      for (auto& cells : row.cells) {
        Stage::apply(cells, place.lane);
      }
      if constexpr (kBorder == Border::blank) {
        blank_edges<kRadiusX, Stage::kRadiusY>(row, y, place, frame, this->arguments.blank);
      }
      return row;
    }
  };
};

} // namespace rowflow::kernels
