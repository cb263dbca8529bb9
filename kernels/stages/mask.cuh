#pragma once

#include "walk/line.cuh"

// Sums are made in lanes that the planner proved wide enough. For float lanes a weight is the bits
// of a float.

namespace rowflow::kernels {

constexpr int kFloatOne = 0x3f800000;

template <class Lane> constexpr int kUnitWeight = kSame<Lane, float> ? kFloatOne : 1;

/// Even a sum of 64 bits has terms of 32.
template <class Lane> using TermOf = Either<kSame<Lane, i64>, int, Lane>;

template <int... kWeights> __constant__ const int kWeightTable[sizeof...(kWeights)] = {kWeights...};

template <int... kWeights> struct Weights {
  static constexpr int kCount = sizeof...(kWeights);

  template <class Lane> static constexpr bool are_ones() {
    return ((kWeights == kUnitWeight<Lane>)&&...);
  }

  /// The sum of each weight times `term(index)`. Twice a term must fit the term's own type.
  template <class Lane, class Term> static __forceinline__ auto sum(const Term& term) {
    decltype(as_lanes<Lane>(term(0))) total{};
    add_terms<Lane, 0>(total, false, term);
    return total;
  }

  /// For an index that is not a constant.
  static __forceinline__ int look_up(int index) { return kWeightTable<kWeights...>[index]; }

private:
  static constexpr int weight(int index) {
    const int weights[] = {kWeights...};
    return weights[index];
  }

  template <class Lane, int kIndex, class Sum, class Term>
  static __forceinline__ void add_terms(Sum& total, bool begun, const Term& term) {
    if constexpr (kIndex < kCount) {
      constexpr int kWeight = weight(kIndex);
      constexpr int kOpposite = kCount - 1 - kIndex;
      // Two terms of one weight are widened and multiplied as one.
      constexpr bool kShared = (kSame<Lane, int> || kSame<Lane, i64>)&&kOpposite != kIndex &&
                               weight(kOpposite) == kWeight;
      if constexpr (kWeight != 0 && !kShared) {
        add<Lane, kWeight>(total, begun, as_lanes<Lane>(term(kIndex)));
      } else if constexpr (kWeight != 0 && kIndex < kOpposite) {
        add<Lane, kWeight>(total, begun,
                           as_lanes<Lane>(add_product<1>(term(kIndex), term(kOpposite))));
      }
      add_terms<Lane, kIndex + 1>(total, begun || kWeight != 0, term);
    }
  }

  /// The compiler cannot drop a floating-point sum with zero by itself.
  template <class Lane, int kWeight, class Sum>
  static __forceinline__ void add(Sum& total, bool begun, Sum term) {
    if (!begun && kWeight == kUnitWeight<Lane>) {
      total = term;
    } else if constexpr (kSame<Lane, float>) {
      total = fmaf(term, from_bits<float>(kWeight), total);
    } else {
      total = add_product<kWeight>(total, term);
    }
  }
};

/// Turns a sum from `kLowest` to `kHighest` into a sample: round(sum / kDivisor), then the
/// magnitude if `kAbs`, then plus `kOffset`, saturated.
template <class Sample, int kDivisor, i64 kLowest, i64 kHighest, bool kAbs, int kOffset>
class Rounding {
  /// Added to a quotient so that the division is of an unsigned number, and floors.
  static constexpr i64 kLift = (kDivisor - 1 - kLowest) / kDivisor;
  static constexpr i64 kTop = (kHighest + kDivisor / 2) / kDivisor;
  static constexpr bool kUnderflows = (kAbs ? 0 : -kLift) + kOffset < 0;
  static constexpr bool kOverflows =
      (kAbs && kLift > kTop ? kLift : kTop) + kOffset > kWhite<Sample>;

public:
  static __forceinline__ int of(int sum) { return rounded<u32>(sum); }
  static __forceinline__ int of(i64 sum) { return rounded<u64>(sum); }

  template <class Scalar> static __forceinline__ Pair of(Two<Scalar> sum) {
    return pair_of(of(sum.low), of(sum.high));
  }

  /// The planner picks pairs only for sums that are never negative.
  static __forceinline__ Pair of(Pair sum) {
    if constexpr ((kDivisor & (kDivisor - 1)) == 0 && !kOverflows && kOffset == 0) {
      const u32 raised = sum.bits + in_both(kDivisor / 2);
      return {kDivisor == 256 ? __byte_perm(raised, 0, 0x4341)
                              : raised / kDivisor & in_both(0xffff / kDivisor)};
    } else if constexpr (kDivisor <= 256 && !kOverflows && kOffset == 0) {
      // For 16 bits over 8, this reciprocal leaves the exact quotient in the top byte.
      constexpr u32 kReciprocal = ((1 << 24) + kDivisor - 1) / kDivisor;
      const Two<u32> raised = as_lanes<u32>(Pair{sum.bits + in_both(kDivisor / 2)});
      return {__byte_perm(raised.low * kReciprocal, raised.high * kReciprocal, 0x7733) &
              in_both(0xff)};
    } else {
      return of(as_lanes<int>(sum));
    }
  }

  /// The planner picks halves only where there is nothing to divide by.
  static __forceinline__ Pair of(Halves sum) {
    if constexpr (kAbs) {
      sum = magnitude(sum);
    }
    if constexpr (kUnderflows || kOffset != 0) {
      sum = positive_sum(sum, {in_both(kOffset < 0 ? 0x8000 - kOffset : kOffset)});
    }
    return kOverflows ? at_most_white(sum) : Pair{sum.bits};
  }

private:
  template <class Unsigned, class Signed> static __forceinline__ int rounded(Signed sum) {
    constexpr Unsigned kRaise = kLift * kDivisor + kDivisor / 2;
    Signed value = (static_cast<Unsigned>(sum) + kRaise) / kDivisor - static_cast<Unsigned>(kLift);
    value = (kAbs && value < 0 ? -value : value) + kOffset;
    value = kUnderflows && value < 0 ? 0 : value;
    return kOverflows && value > kWhite<Sample> ? kWhite<Sample> : value;
  }
};

/// What `Rounding` is to floats. The factor and the offset are bits.
template <int kFactor, bool kAbs, int kOffset> struct Scaling {
  static __forceinline__ float of(float sum) {
    const float scaled = kFactor == kFloatOne ? sum : sum * from_bits<float>(kFactor);
    const float value = kAbs ? magnitude(scaled) : scaled;
    return kOffset == 0 ? value : value + from_bits<float>(kOffset);
  }
};

/// A mask of one weight, which needs no window.
template <class Lane, class Weight, class Result> struct PointMask {
  template <class Cell> static __forceinline__ Cell apply(Cell cell, const u32* /*parameters*/) {
    return Result::of(Weight::template sum<Lane>([&](int /*index*/) { return cell; }));
  }
};

/// The weights go row by row.
template <class Lane, int kWidth, class AllWeights, class Result> struct Mask {
  static constexpr bool kSeparable = false;
  static constexpr int kRadiusX = kWidth / 2;
  static constexpr int kRadiusY = AllWeights::kCount / kWidth / 2;

  template <class Window>
  static __forceinline__ auto apply(const Window& in, const u32* /*parameters*/) {
    return Result::of(AllWeights::template sum<Lane>(
        [&](int i) { return in(i % kWidth - kRadiusX, i / kWidth - kRadiusY); }));
  }
};

/// A mask that is too large to unroll: one copy of the code serves all of its rows.
template <class Lane, int kWidth, class AllWeights, class Result> struct LargeMask {
  static constexpr bool kSeparable = false;
  static constexpr int kRadiusX = kWidth / 2;
  static constexpr int kRadiusY = AllWeights::kCount / kWidth / 2;
  using Term = TermOf<Lane>;
  using Sum = Lane;

  template <class Sums, class Terms>
  static __forceinline__ void add_row(Sums& sums, const Terms& terms, int dy) {
#pragma unroll
    for (int x = 0; x < kWidth; ++x) {
      const int weight = AllWeights::look_up((kRadiusY + dy) * kWidth + x);
#pragma unroll
      for (int i = 0; i < Sums::kCount; ++i) {
        add(sums.at[i], weight, terms.at[i + x]);
      }
    }
  }

  static __forceinline__ auto finish(Sum sum) { return Result::of(sum); }

private:
  static __forceinline__ void add(Sum& sum, int weight, Term term) {
    if constexpr (kSame<Lane, Pair>) {
      sum.bits += weight * term.bits;
    } else if constexpr (!kSame<Lane, float>) {
      sum += static_cast<Sum>(weight) * term;
    } else if (weight != 0) { // Under a zero, not even a NaN counts.
      sum = fmaf(term, from_bits<float>(weight), sum);
    }
  }
};

/// A column's sum is rounded to `kShift` fewer bits, so that it fits one register.
template <class ColumnLane, class ColumnWeights, int kShift, class RowLane, class RowWeights,
          class Result>
struct SeparableMask {
  static constexpr bool kSeparable = true;
  static constexpr int kRadiusX = RowWeights::kCount / 2;
  static constexpr int kRadiusY = ColumnWeights::kCount / 2;
  /// Floats would drift.
  static constexpr bool kSlides = ColumnWeights::template are_ones<ColumnLane>() && kShift == 0 &&
                                  (kSame<ColumnLane, Pair> || kSame<ColumnLane, int>);

  template <class Column> static __forceinline__ auto down(const Column& column) {
    const auto sum =
        ColumnWeights::template sum<ColumnLane>([&](int i) { return column(i - kRadiusY); });
    if constexpr (kShift > 0) {
      return shortened(sum);
    } else {
      return sum;
    }
  }

  template <class Sums> static __forceinline__ auto across(const Sums& sums) {
    constexpr int kResults = Sums::kCount - 2 * kRadiusX;
    if constexpr (RowWeights::template are_ones<RowLane>()) {
      const auto totals = joined_runs<RowWeights::kCount>(
          line_of<Sums::kCount>([&](int i) { return as_lanes<RowLane>(sums.at[i]); }),
          [](auto a, auto b) { return add_product<1>(a, b); });
      return line_of<kResults>([&](int i) { return Result::of(totals.at[i]); });
    } else {
      return line_of<kResults>([&](int i) {
        return Result::of(RowWeights::template sum<RowLane>(
            [&](int x) { return as_lanes<TermOf<RowLane>>(sums.at[i + x]); }));
      });
    }
  }

private:
  template <class Scalar> static __forceinline__ int shortened(Scalar sum) {
    return (sum + (1 << kShift) / 2) >> kShift;
  }

  template <class Scalar> static __forceinline__ Two<int> shortened(Two<Scalar> sum) {
    return {shortened(sum.low), shortened(sum.high)};
  }
};

} // namespace rowflow::kernels
