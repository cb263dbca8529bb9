#pragma once

#include "shared/totals.cuh"

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

// The host's side of the sums in a frame's totals.

namespace rowflow::detail {

template <class Wide> void add_exactly(std::uint64_t* words, double term) {
  kernels::u64 bits = 0;
  std::memcpy(&bits, &term, sizeof bits);
  Wide::split(
      bits, [words](int word, kernels::u64 amount) { words[word] += amount; },
      [words](int word, kernels::u64 flags) { words[word] |= flags; });
}

template <class Wide> double read_sum(const std::uint64_t* words) {
  if (const std::uint64_t flags = words[Wide::kDigits]; flags != 0) {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    return flags == Wide::kAbove   ? kInfinity
           : flags == Wide::kBelow ? -kInfinity
                                   : std::numeric_limits<double>::quiet_NaN();
  }
  constexpr auto kBase = static_cast<double>(std::uint64_t{1} << Wide::kDigitBits);
  double sum = 0;
  for (int digit = Wide::kDigits - 1; digit >= 0; --digit) {
    sum = sum * kBase + static_cast<double>(static_cast<std::int64_t>(words[digit]));
  }
  return std::ldexp(sum, Wide::kLowestExponent);
}

/// A sum of a summary, for integer samples or for floats. Terms of the first must be below 2^53,
/// as the sum of any one row is.
struct SummarySums {
  bool is_float;

  [[nodiscard]] int words() const { return is_float ? kernels::SummarySum::kWords : 1; }

  void add(std::uint64_t* sum, double term) const {
    if (is_float) {
      add_exactly<kernels::SummarySum>(sum, term);
    } else {
      *sum += static_cast<std::uint64_t>(term);
    }
  }

  [[nodiscard]] double read(const std::uint64_t* sum) const {
    return is_float ? read_sum<kernels::SummarySum>(sum) : static_cast<double>(*sum);
  }
};

} // namespace rowflow::detail
