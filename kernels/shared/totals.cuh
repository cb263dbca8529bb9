#pragma once

#include "shared/arguments.cuh"

// How statistics lie in a frame's totals. Those are 64-bit words that start as zero, and are only
// combined in ways whose order makes no difference. The host includes this file too.

namespace rowflow::kernels {

/// Keys are in the order of their floats. No number has the key 0, or its complement.
constexpr u32 key_of_float(u32 bits) { return bits >> 31 != 0 ? ~bits : bits | 1U << 31; }
constexpr u32 float_of_key(u32 key) { return key >> 31 != 0 ? key & ~(1U << 31) : ~key; }

/// A sum of floats, or with `kPower` 2 of their squares, as a fixed-point number so wide that
/// adding to it never rounds. Each word holds one signed digit, with room for 2^23 terms' carries,
/// and the last word has a flag for each infinity. NaN sets both.
template <int kPower> struct WideSum {
  static constexpr int kDigitBits = 40;
  static constexpr int kLowestExponent = -149 * kPower;
  /// For 2^30 terms, each of up to 32 times the largest.
  static constexpr int kHighestExponent = 128 * kPower + 35;
  static constexpr int kDigits = (kHighestExponent - kLowestExponent) / kDigitBits + 1;
  static constexpr int kWords = kDigits + 1;
  static constexpr u64 kAbove = 1;
  static constexpr u64 kBelow = 2;

  /// For the bits of a double, calls `add(word, amount)` for each digit, or `flag(word, flags)`.
  template <class Add, class Flag> static constexpr void split(u64 bits, Add add, Flag flag) {
    constexpr u64 kLeadingOne = u64{1} << 52;
    const bool negative = bits >> 63 != 0;
    const int exponent = static_cast<int>(bits >> 52 & 0x7ff);
    const u64 fraction = bits % kLeadingOne;
    if (exponent == 0x7ff) {
      flag(kDigits, fraction != 0 ? kAbove | kBelow : negative ? kBelow : kAbove);
    } else if (exponent != 0) {
      const int lowest_bit = exponent - 1075 - kLowestExponent;
      const int position = lowest_bit < 0 ? 0 : lowest_bit;
      u64 rest = (kLeadingOne + fraction) >> (position - lowest_bit);
      int shift = position % kDigitBits;
      for (int word = position / kDigitBits; rest != 0; ++word, shift = 0) {
        if (const u64 digit = (rest << shift) % (u64{1} << kDigitBits); digit != 0) {
          add(word, negative ? -digit : digit);
        }
        rest >>= kDigitBits - shift;
      }
    }
  }
};

/// A summary is a few maxima, a word each, and then a few sums: a word each for integer samples,
/// and a `SummarySum` each for floats. These are the maxima and the sums of `measure`.
enum MeasureMaximum { kComplementOfLeast, kGreatest, kMeasureMaxima };
enum MeasureSum { kSum, kSumOfSquares, kNonzero, kMeasureSums };
using SummarySum = WideSum<2>;

/// What gives a channel the mean of green, from the sums of R, G and B. A channel that is all
/// black, or beside a green that is, stays.
template <class Total> constexpr float gray_world_gain(const Total* sums, int channel) {
  return sums[1] == 0 || sums[channel] == 0
             ? 1
             : static_cast<float>(sums[1]) / static_cast<float>(sums[channel]);
}

constexpr int kMostBlockWarps = 32;
/// Shared memory in which a block's warps pool one channel's summary.
constexpr int kSummaryBytes = (int{kMeasureMaxima} + kMeasureSums) * kMostBlockWarps * sizeof(u64);

/// A row or column of integer samples sums to less than 2^32, so two share a word.
using ProfileSum = WideSum<1>;
constexpr int profile_words(int length, bool is_float) {
  return is_float ? length * ProfileSum::kWords : (length + 1) / 2;
}

} // namespace rowflow::kernels
