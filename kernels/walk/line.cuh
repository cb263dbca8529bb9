#pragma once

#include "walk/lanes.cuh"

// Values that lie side by side in a lane, and work that neighbouring windows on them can share.

namespace rowflow::kernels {

template <class Value, int kLength> struct Line {
  static constexpr int kCount = kLength;
  Value at[kLength];
};

/// The line of `value_at(index)`.
template <int kCount, class Function> __forceinline__ auto line_of(const Function& value_at) {
  Line<decltype(value_at(0)), kCount> line;
#pragma unroll
  for (int i = 0; i < kCount; ++i) {
    line.at[i] = value_at(i);
  }
  return line;
}

/// Pairs that have outgrown one register part, so that each pixel is moved and multiplied once.
template <class Scalar, int kCount>
__forceinline__ auto unpaired(const Line<Two<Scalar>, kCount>& line) {
  return line_of<2 * kCount>(
      [&](int i) { return i < kCount ? line.at[i % kCount].low : line.at[i % kCount].high; });
}

template <class Value, int kCount> __forceinline__ auto unpaired(const Line<Value, kCount>& line) {
  return line;
}

/// Sets cells from a line of samples, which may have been `unpaired`.
template <class Cell, int kCells, class Samples>
__forceinline__ void set_cells(Cell (&cells)[kCells], const Samples& samples) {
#pragma unroll
  for (int i = 0; i < kCells; ++i) {
    if constexpr (Samples::kCount == kCells) {
      cells[i] = samples.at[i];
    } else {
      cells[i] = pair_of(samples.at[i], samples.at[i + kCells]);
    }
  }
}

/// Folds `term(0)` to `term(kCount - 1)`.
template <int kCount, class Term, class Join>
__forceinline__ auto joined(const Term& term, const Join& join) {
  auto total = term(0);
#pragma unroll
  for (int i = 1; i < kCount; ++i) {
    total = join(total, term(i));
  }
  return total;
}

/// Folds every run of `kRun` values. A long run is the tail of one block of `kRun` and the head of
/// the next, and those grow by a value at a time (van Herk's method).
template <int kRun, class Value, int kCount, class Join>
__forceinline__ auto joined_runs(const Line<Value, kCount>& line, const Join& join) {
  constexpr int kRuns = kCount - kRun + 1;
  if constexpr (kRun <= 5) {
    return line_of<kRuns>(
        [&](int first) { return joined<kRun>([&](int i) { return line.at[first + i]; }, join); });
  } else {
    Line<Value, kCount> heads = line;
    Line<Value, kCount> tails = line;
#pragma unroll
    for (int i = 1; i < kCount; ++i) {
      if (i % kRun != 0) {
        heads.at[i] = join(heads.at[i - 1], heads.at[i]);
      }
      if (const int back = kCount - i; back % kRun != 0) {
        tails.at[back - 1] = join(tails.at[back], tails.at[back - 1]);
      }
    }
    return line_of<kRuns>([&](int first) {
      return first % kRun == 0 ? tails.at[first]
                               : join(tails.at[first], heads.at[first + kRun - 1]);
    });
  }
}

} // namespace rowflow::kernels
