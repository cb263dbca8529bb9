#pragma once

#include "stages/views.cuh"
#include "walk/pipeline.cuh"
#include "walk/reduce.cuh"
#include "walk/share.cuh"

// The sum of each row or column of the pass's output. With `kReversed` a later flip has turned
// them round, and the profile starts at the last.

namespace rowflow::kernels {

template <class Cell> using LineSum = Either<kSame<Cell, float>, double, u32>;

/// Adds to the total of the line at `position`, which is one of [begin, end).
template <bool kReversed, class Sum>
__forceinline__ void add_to_line(u64* totals, int channel, int position, int begin, int end,
                                 Sum sum) {
  u64* profile = totals + channel * profile_words(end - begin, kSame<Sum, double>);
  const int line = kReversed ? end - 1 - position : position - begin;
  if constexpr (kSame<Sum, double>) {
    add_exactly<ProfileSum>(profile + line * ProfileSum::kWords, sum);
  } else {
    atomicAdd(reinterpret_cast<u32*>(profile) + line, sum);
  }
}

template <bool kReversed> struct RowSums {
  template <class Shape, class Input> class On : public Traversal<Input> {
    using Sum = LineSum<typename Input::Cell>;

  public:
    static constexpr bool kCounts = true;

    __forceinline__ On(const Place& place, const StageArguments& arguments)
        : Traversal<Input>(place, arguments), share_(place, arguments.region) {}

    __forceinline__ Input result(const Input& row, int y) const {
      if (share_.warp_has_row(y)) {
#pragma unroll
        for (int channel = 0; channel < Input::kChannels; ++channel) {
          Sum sum = 0;
#pragma unroll
          for (int i = 0; i < Input::kCells; ++i) {
            sum = add_pixels(sum, share_.or_zeros(i, row.cells[channel][i]));
          }
          sum = warp_sum(share_.has_row(y) ? sum : Sum{0});
          if (this->place.lane == 0) {
            const Bounds& region = this->arguments.region;
            add_to_line<kReversed>(this->place.totals + this->arguments.first_total, channel, y,
                                   region.top, region.bottom, sum);
          }
        }
      }
      return row;
    }

  private:
    Share<Shape, Input> share_;
  };
};

template <bool kReversed> struct ColumnSums {
  template <class Shape, class Input> class On : public Traversal<Input> {
    using Cell = typename Input::Cell;
    using Sum = LineSum<Cell>;
    static constexpr int kCells = Input::kCells;
    static constexpr int kPixels = Input::kPixels;

  public:
    static constexpr bool kCounts = true;

    __forceinline__ On(const Place& place, const StageArguments& arguments)
        : Traversal<Input>(place, arguments), share_(place, arguments.region) {}

    /// Pixels that are not the lane's are summed too, and left out at the end.
    __forceinline__ Input result(const Input& row, int y) {
      if (share_.warp_has_row(y)) {
#pragma unroll
        for (int i = 0; i < Input::kChannels * kCells; ++i) {
          const Cell cell = row.cells[i / kCells][i % kCells];
          Sum* sums = sums_[i / kCells] + i % kCells;
          if constexpr (kPaired<Cell>) {
            sums[0] = add_byte_products(cell.bits, 1U, sums[0]);
            sums[kCells] += cell.bits >> 16;
          } else {
            sums[0] += cell;
          }
        }
      }
      return row;
    }

    /// The sums change lanes in the warp's scratch, so that neighbours add to neighbouring totals.
    __forceinline__ void finish() const {
      constexpr int kRoom = 32 / sizeof(Sum);
      constexpr int kGroup = kPixels < kRoom ? kPixels : kRoom;
      static_assert(kPixels % kGroup == 0 && kWarpLanes * kGroup * sizeof(Sum) <= kScratchBytes);
      if (!share_.warp_has_any()) {
        return;
      }
      const Place& place = this->place;
      const Bounds& region = this->arguments.region;
      Sum* scratch = reinterpret_cast<Sum*>(place.shared);
#pragma unroll
      for (int first = 0; first < Input::kChannels * kPixels; first += kGroup) {
        __syncwarp();
#pragma unroll
        for (int i = 0; i < kGroup; ++i) {
          scratch[place.lane * kGroup + i] = sums_[first / kPixels][first % kPixels + i];
        }
        __syncwarp();
#pragma unroll 1
        for (u32 at = place.lane; at < kWarpLanes * kGroup; at += kWarpLanes) {
          const int x = place.warp_x + at / kGroup * kPixels + first % kPixels + at % kGroup;
          if (x >= share_.left && x < share_.right) {
            add_to_line<kReversed>(place.totals + this->arguments.first_total, first / kPixels, x,
                                   region.left, region.right, scratch[at]);
          }
        }
      }
      __syncwarp();
    }

  private:
    Share<Shape, Input> share_;
    Sum sums_[Input::kChannels][kPixels]{};
  };
};

} // namespace rowflow::kernels
