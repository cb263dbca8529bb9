#pragma once

#include "shared/holes.cuh"
#include "walk/line.cuh"

// Stages that pick one sample of a window by its rank.

namespace rowflow::kernels {

template <class Cell> __forceinline__ Two<Cell> ordered(Cell a, Cell b) {
  return {min(a, b), max(a, b)};
}

/// By arithmetic on halves, which every GPU has. Where there is a minimum of pairs too, this runs
/// beside it in another pipe.
__forceinline__ Two<Pair> ordered(Pair a, Pair b) {
  const Halves first{a.bits};
  const Halves second{b.bits};
  const Halves excess = positive_difference(first, second);
  return {{(first - excess).bits}, {(second + excess).bits}};
}

template <class Cell> __forceinline__ Cell lesser(Cell a, Cell b) { return min(a, b); }
template <class Cell> __forceinline__ Cell greater(Cell a, Cell b) { return max(a, b); }

// Hopper's integer minimum, unlike that of halves, merges with the next into one instruction.
#if __CUDA_ARCH__ >= 900 && __CUDACC_VER_MAJOR__ >= 12
__forceinline__ Pair lesser(Pair a, Pair b) { return {__vminu2(a.bits, b.bits)}; }
__forceinline__ Pair greater(Pair a, Pair b) { return {__vmaxu2(a.bits, b.bits)}; }
#elif __CUDA_ARCH__ >= 800
__forceinline__ Pair lesser(Pair a, Pair b) {
  asm("min.f16x2 %0, %0, %1;" : "+r"(a.bits) : "r"(b.bits));
  return a;
}

__forceinline__ Pair greater(Pair a, Pair b) {
  asm("max.f16x2 %0, %0, %1;" : "+r"(a.bits) : "r"(b.bits));
  return a;
}
#else
__forceinline__ Pair lesser(Pair a, Pair b) { return ordered(a, b).low; }
__forceinline__ Pair greater(Pair a, Pair b) { return ordered(a, b).high; }
#endif

template <bool kGreatest> struct PickExtreme {
  template <class Cell> __forceinline__ Cell operator()(Cell a, Cell b) const {
    return kGreatest ? greater(a, b) : lesser(a, b);
  }
};

/// The least or the greatest of a square.
template <int kSize, bool kGreatest> struct Extreme {
  static constexpr bool kSeparable = true;
  static constexpr bool kSlides = false;
  static constexpr int kRadiusX = kSize / 2;
  static constexpr int kRadiusY = kSize / 2;

  template <class Column> static __forceinline__ auto down(const Column& column) {
    return joined<kSize>([&](int i) { return column(i - kRadiusY); }, Pick{});
  }

  template <class Cells> static __forceinline__ auto across(const Cells& cells) {
    return joined_runs<kSize>(cells, Pick{});
  }

private:
  using Pick = PickExtreme<kGreatest>;
};

/// Once the columns of a square are sorted, and then its rows, the median is that of three
/// samples about the rising diagonal. The compiler sorts a column once for all windows that hold
/// it, and drops the comparisons that cannot matter.
template <int kSize> struct Median {
  static constexpr bool kSeparable = false;
  static constexpr int kRadiusX = kSize / 2;
  static constexpr int kRadiusY = kSize / 2;

  template <class Window>
  static __forceinline__ auto apply(const Window& in, const u32* /*parameters*/) {
    const auto columns = line_of<kSize>([&](int x) {
      return sorted([&](int y) { return rankable(in(x - kRadiusX, y - kRadiusY)); },
                    [](auto a, auto b) { return ordered(a, b); });
    });
    const auto least = [](auto a, auto b) { return lesser(a, b); };
    const auto greatest = [](auto a, auto b) { return greater(a, b); };
    if constexpr (kSize == 3) {
      const auto at = [&](int x, int y) { return columns.at[x].at[y]; };
      return middle(joined<3>([&](int x) { return at(x, 0); }, greatest),
                    middle(at(0, 1), at(1, 1), at(2, 1)),
                    joined<3>([&](int x) { return at(x, 2); }, least));
    } else {
      const auto order = [](auto a, auto b) {
        return Two<decltype(a)>{lesser(a, b), greater(a, b)};
      };
      const auto rows = line_of<5>(
          [&](int y) { return sorted([&](int x) { return columns.at[x].at[y]; }, order); });
      return middle(joined<4>([&](int i) { return rows.at[i].at[3 - i]; }, greatest),
                    sorted([&](int i) { return rows.at[i].at[4 - i]; }, order).at[2],
                    joined<4>([&](int i) { return rows.at[i + 1].at[4 - i]; }, least));
    }
  }

private:
  template <class Cell> static __forceinline__ Cell rankable(Cell cell) {
    if constexpr (kSame<Cell, float>) {
      constexpr u32 kInfinity = 0x7f800000;
      return min(cell, from_bits<float>(kInfinity)); // What a NaN counts as.
    } else {
      return cell;
    }
  }

  template <class Cell> static __forceinline__ Cell middle(Cell a, Cell b, Cell c) {
    return greater(lesser(a, b), lesser(greater(a, b), c));
  }

  template <class Term, class Order>
  static __forceinline__ auto sorted(const Term& term, const Order& order) {
    auto line = line_of<kSize>(term);
    const auto exchange = [&](int first, int second) {
      const auto both = order(line.at[first], line.at[second]);
      line.at[first] = both.low;
      line.at[second] = both.high;
    };
    if constexpr (kSize == 3) {
      exchange(0, 1), exchange(1, 2), exchange(0, 1);
    } else {
      exchange(0, 1), exchange(3, 4), exchange(2, 4), exchange(2, 3), exchange(0, 3);
      exchange(0, 2), exchange(1, 4), exchange(1, 3), exchange(1, 2);
    }
    return line;
  }
};

/// parameters[0] is the hole. Holes count as the least and the greatest value by turns, which
/// leaves the middle of the readings in the middle.
template <int kSize> struct MedianOfReadings : Median<kSize> {
  template <class Window>
  static __forceinline__ auto apply(const Window& in, const u32* parameters) {
    using Cell = decltype(in(0, 0));
    if constexpr (kPaired<Cell>) {
      const auto of_half = [&](int first_bit) {
        return of_pixel<int>([&](int dx, int dy) { return in(dx, dy).bits >> first_bit & 0xffff; },
                             parameters[0]);
      };
      return pair_of(of_half(0), of_half(16));
    } else {
      return of_pixel<Cell>(in, parameters[0]);
    }
  }

private:
  template <class Value, class Window>
  static __forceinline__ Value of_pixel(const Window& in, u32 hole_bits) {
    constexpr int kRadius = kSize / 2;
    const Value hole = from_bits<Value>(hole_bits);
    const Value greatest = from_bits<Value>(0x7f800000); // As a float, infinity.
    int holes = 0;
    const auto samples = line_of<kSize * kSize>([&](int i) {
      const Value sample = in(i % kSize - kRadius, i / kSize - kRadius);
      holes += is_reading(sample, hole) ? 0 : 1;
      return is_reading(sample, hole) ? sample : holes % 2 != 0 ? -greatest : greatest;
    });
    const Value median = Median<kSize>::apply(
        [&](int dx, int dy) { return samples.at[(kRadius + dy) * kSize + kRadius + dx]; }, nullptr);
    return holes == kSize * kSize ? hole : median;
  }
};

} // namespace rowflow::kernels
