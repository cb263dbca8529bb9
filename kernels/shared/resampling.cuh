#pragma once

#include "shared/arguments.cuh"
#include "shared/holes.cuh"

// The arithmetic of resize and remap. The host includes this file too, so all back ends share it.

namespace rowflow::kernels {

/// Where one column or row of a resized frame comes from.
struct alignas(8) AxisTap {
  int first; ///< Negative in a letterbox's padding.
  union {
    int weight;     ///< Linear, of 8-bit samples: the share of the one after `first`.
    float fraction; ///< The same for wider samples, whose precision needs more bits.
    int last;       ///< Area.
  };
};

constexpr int kWeightBits = 11;
/// A map's positions are in units of 1/32 pixel.
constexpr int kPositionBits = 5;

// A GPU works these two out sooner than it could load them. `at` counts from the picture's start.

/// From the input's first edge, with `kStepBits` after the point. Only chroma has a `start`.
template <bool kChroma> constexpr auto position_of(const Scale& axis, u32 at) {
  const u64 position = (2 * at + 1) * axis.half_step;
  if constexpr (kChroma) {
    return static_cast<i64>(position) + axis.start;
  } else {
    return position;
  }
}

template <bool kChroma> constexpr AxisTap nearest_tap(const Scale& axis, u32 at, int side) {
  const int index = static_cast<int>(position_of<kChroma>(axis, at) >> kStepBits);
  return {!kChroma ? index : index < 0 ? 0 : index < side ? index : side - 1, {}};
}

/// For 8-bit samples. It takes the last of `side` pixels as the one after `first`, if there are
/// two.
template <bool kChroma> constexpr AxisTap linear_byte_tap(const Scale& axis, u32 at, int side) {
  const int halves =
      static_cast<int>(position_of<kChroma>(axis, at) >> (kStepBits - kWeightBits - 1));
  const int centred = (halves + 1 - (1 << kWeightBits)) >> 1;
  const int last = (side - 1) << kWeightBits;
  const int place = centred < 0 ? 0 : centred < last ? centred : last;
  const int first = (place == last && last > 0 ? place - 1 : place) >> kWeightBits;
  return {first, {place - (first << kWeightBits)}};
}

/// Exact, and rounded once.
constexpr int bilinear(int upper_left, int upper_right, int lower_left, int lower_right, int across,
                       int down) {
  constexpr int kOne = 1 << kWeightBits;
  const int upper = upper_left * kOne + (upper_right - upper_left) * across;
  const int lower = lower_left * kOne + (lower_right - lower_left) * across;
  return (upper * kOne + (lower - upper) * down + kOne * kOne / 2) >> 2 * kWeightBits;
}

/// Rounded at each operation. A share of 0 takes nothing of a neighbour, even of an infinite one.
constexpr float between(float first, float second, float fraction) {
  return fraction == 0 ? first : first + (second - first) * fraction;
}

/// A sample from the four around its position.
template <class Sample>
constexpr Sample interpolated(Sample upper_left, Sample upper_right, Sample lower_left,
                              Sample lower_right, const AxisTap& column, const AxisTap& row) {
  if constexpr (sizeof(Sample) == 1) {
    return bilinear(upper_left, upper_right, lower_left, lower_right, column.weight, row.weight);
  } else {
    const float value = between(between(upper_left, upper_right, column.fraction),
                                between(lower_left, lower_right, column.fraction), row.fraction);
    return sizeof(Sample) == 2 ? static_cast<int>(value + 0.5F) : value;
  }
}

/// One coordinate of a map's position.
template <class Sample> constexpr AxisTap tap_at(int position) {
  AxisTap tap{position >> kPositionBits, {}};
  const int rest = position & ((1 << kPositionBits) - 1);
  if constexpr (sizeof(Sample) == 1) {
    tap.weight = rest << (kWeightBits - kPositionBits);
  } else {
    tap.fraction = static_cast<float>(rest) / (1 << kPositionBits);
  }
  return tap;
}

/// How much of input pixel `index` the output pixel `at` covers. A whole one is `axis.input` units.
constexpr u32 coverage(const Scale& axis, u32 at, u32 index) {
  const u32 begin = index * axis.output > at * axis.input ? index * axis.output : at * axis.input;
  const u32 input_end = (index + 1) * axis.output;
  return (input_end < (at + 1) * axis.input ? input_end : (at + 1) * axis.input) - begin;
}

/// From the sum of samples times their coverage both ways.
template <class Sample, class Sum> constexpr Sample area_mean(Sum sum, u64 whole) {
  if constexpr (sizeof(Sample) == 4) {
    return static_cast<float>(sum / static_cast<double>(whole));
  } else {
    return (sum + whole / 2) / whole;
  }
}

/// Only their types matter: what weighted samples are summed in.
u64 sum_for(int);
double sum_for(float);

/// A mean by weights whose total is not known beforehand.
template <class Sample> struct WeightedMean {
  constexpr void add(Sample sample, u64 weight) {
    if (weight != 0) { // An infinity times 0 would be NaN.
      sum += static_cast<decltype(sum)>(sample) * weight;
      total += weight;
    }
  }
  constexpr Sample or_else(Sample nothing) const {
    return total > 1    ? area_mean<Sample>(sum, total)
           : total == 1 ? static_cast<Sample>(sum)
                        : nothing;
  }

  decltype(sum_for(Sample{})) sum = 0;
  u64 total = 0;
};

/// A remapped pixel of a frame that has holes. `read(x, y)` is asked only for what lies inside.
template <class Sample, class Read>
constexpr Sample mean_of_readings(int x, int y, int width, int height, Sample hole,
                                  const Read& read) {
  constexpr int kOne = 1 << kPositionBits;
  WeightedMean<Sample> mean;
  for (int corner = 0; corner < 4; ++corner) {
    const int column = (x >> kPositionBits) + corner % 2;
    const int row = (y >> kPositionBits) + corner / 2;
    if (column >= 0 && column < width && row >= 0 && row < height) {
      const int across = corner % 2 != 0 ? x & (kOne - 1) : kOne - (x & (kOne - 1));
      const int down = corner / 2 != 0 ? y & (kOne - 1) : kOne - (y & (kOne - 1));
      const Sample sample = read(column, row);
      mean.add(sample, is_reading(sample, hole) ? across * down : 0);
    }
  }
  return mean.or_else(hole);
}

constexpr int kAreaReciprocalBits = 56;

/// Gives the same for 8-bit samples with no division, if their sums fit 32 bits. Else it is 0.
constexpr u64 area_reciprocal(u64 whole) {
  return whole < 1 << 24 ? ((u64{1} << kAreaReciprocalBits) + whole - 1) / whole : 0;
}

/// Where a map sends one output pixel. A narrow map holds two 16-bit steps from the pixel itself in
/// one word, and a wide one the position in two.
struct Position {
  int x;
  int y;
};

constexpr Position from_narrow(int word, int x, int y) {
  return {x * (1 << kPositionBits) + static_cast<short>(word),
          y * (1 << kPositionBits) + (word >> 16)};
}

} // namespace rowflow::kernels
