#pragma once

#include "shared/totals.cuh"

// From a statistic's totals to the numbers that users see. The host includes this file too.
// `Maths` has what the two sides spell differently: `root(double)` and `float_of(bits)`.

namespace rowflow::kernels {

constexpr u32 kInfinityBits = 0x7f800000;
constexpr u32 kNanBits = 0x7fc00000;

template <class Wide, class Maths, class Word> constexpr double read_wide_sum(const Word* words) {
  if (const u64 flags = words[Wide::kDigits]; flags != 0) {
    const double infinity = Maths::float_of(kInfinityBits);
    return flags == Wide::kAbove   ? infinity
           : flags == Wide::kBelow ? -infinity
                                   : Maths::float_of(kNanBits);
  }
  constexpr auto kBase = static_cast<double>(u64{1} << Wide::kDigitBits);
  double sum = 0;
  for (int digit = Wide::kDigits - 1; digit >= 0; --digit) {
    sum = sum * kBase + static_cast<double>(static_cast<i64>(words[digit]));
  }
  static_assert(Wide::kLowestExponent == -149 || Wide::kLowestExponent == -298);
  return sum * (Wide::kLowestExponent == -149 ? 0x1p-149 : 0x1p-298);
}

/// One number of one channel of `measure` or `focus`.
struct Field {
  enum Kind : u8 { least, greatest, sum, mean, deviation, nonzero, focus };

  Kind kind;
  bool is_float;
  /// Holes take three summaries in a row: one sums with 0 in their place, one finds the least with
  /// what cannot be that, and one counts the readings.
  bool has_holes;
  u32 first_word;
  u32 pixels;

  template <class Maths, class Word> constexpr double of(const Word* totals) const {
    const Word* own = totals + first_word;
    if (kind == focus) {
      return (is_float ? read_wide_sum<SummarySum, Maths>(own) : split_sum(own)) / pixels;
    }
    const Word* lowest = own + (has_holes ? word_of(kMeasureSums) : 0);
    const u64 count =
        has_holes ? static_cast<u64>(sum_in<Maths>(lowest + word_of(kMeasureSums), kSum)) : pixels;
    if (kind == sum || kind == nonzero) {
      return sum_in<Maths>(own, kind == sum ? kSum : kNonzero);
    }
    if (count == 0) {
      return Maths::float_of(kNanBits);
    }
    const double low = sample_of<Maths>(~static_cast<u32>(lowest[kComplementOfLeast]));
    const double high = sample_of<Maths>(static_cast<u32>((is_float ? lowest : own)[kGreatest]));
    const double average = sum_in<Maths>(own, kSum) / static_cast<double>(count);
    if (kind != deviation) {
      return kind == least ? low : kind == greatest ? high : average;
    }
    if (!is_float) {
      return Maths::root(variance(own[word_of(kSum)], own[word_of(kSumOfSquares)], count));
    }
    const double difference =
        sum_in<Maths>(own, kSumOfSquares) / static_cast<double>(count) - average * average;
    const bool is_flat = low == high && average * 0 == 0;
    return is_flat || difference < 0 ? 0 : Maths::root(difference);
  }

private:
  constexpr int word_of(int index) const {
    return kMeasureMaxima + index * (is_float ? SummarySum::kWords : 1);
  }

  template <class Maths, class Word> constexpr double sum_in(const Word* summary, int index) const {
    return is_float ? read_wide_sum<SummarySum, Maths>(summary + word_of(index))
                    : static_cast<double>(summary[word_of(index)]);
  }

  /// If every float was NaN the totals are still zero, and that reads as NaN.
  template <class Maths> constexpr double sample_of(u32 key) const {
    return is_float ? Maths::float_of(float_of_key(key)) : static_cast<double>(key);
  }

  /// One word sums the low 32 bits of each term, and one the rest. Carrying first makes it round
  /// once, however the terms were split.
  template <class Word> static constexpr double split_sum(const Word* words) {
    return static_cast<double>(words[1] + (words[0] >> 32)) * 0x1p32 +
           static_cast<double>(words[0] & 0xffffffff);
  }

  /// The mean of squares and the squared mean can agree in all the digits of a double, so their
  /// whole parts are subtracted as integers.
  static constexpr double variance(u64 total, u64 squares, u64 count) {
    const u64 rest = total % count;
    const u64 whole = squares - total / count * (total + rest) - rest * rest / count;
    const auto divisor = static_cast<double>(count);
    return (static_cast<double>(whole) - static_cast<double>(rest * rest % count) / divisor) /
           divisor;
  }
};

/// All of `measure`'s, of R, G and B.
constexpr int kMostFields = 18;

/// For the kernel that turns totals into a float for each field.
struct FieldsLaunch {
  const u64* totals;
  float* values;
  int count;
  Field fields[kMostFields];
};

} // namespace rowflow::kernels
