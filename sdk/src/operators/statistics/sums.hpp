#pragma once

#include "graph/report.hpp"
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
  return kernels::read_wide_sum<Wide, HostMaths>(words);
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
};

} // namespace rowflow::detail
