#pragma once

#include "image/layout.hpp"

#include <cstdint>
#include <vector>

// From a mask as the user means it to the weights that every back end multiplies by.

namespace rowflow::detail {

/// A centred mask with odd sides, whose result is sum / divisor.
struct Mask {
  int width = 1;
  int height = 1;
  std::vector<double> weights; ///< Row by row.
  double divisor = 1;

  [[nodiscard]] double at(int x, int y) const { return weights[y * width + x]; }
};

/// A mask as it is run. For integer samples all of its numbers are whole and fit an `int`, as
/// does twice a column's sum once it is shifted, and the divisor is positive.
struct Weights {
  std::vector<double> all; ///< Row by row. Empty if the mask runs as a column and a row.
  std::vector<double> column;
  std::vector<double> row;
  int column_shift = 0; ///< Each column's sum is divided by 2 to this power, and rounded.
  double divisor = 1;

  [[nodiscard]] bool is_separable() const { return all.empty(); }
};

/// Whole weights stay exact. Others become fixed point for integer samples, so finely that no
/// window's result moves by a half. Throws if they are too large for that.
Weights plan_weights(const Mask& mask, SampleType type);

/// For a positive divisor. Halves go upward.
inline std::int64_t rounded_quotient(std::int64_t sum, std::int64_t divisor) {
  const std::int64_t raised = sum + divisor / 2;
  return raised / divisor - (raised % divisor < 0 ? 1 : 0);
}

/// The values that a sum can take. It bounds every partial sum too, in any order.
struct SumRange {
  std::int64_t lowest = 0;
  std::int64_t highest = 0;
};

/// For whole weights, and terms whose range includes 0.
SumRange range_of(const std::vector<double>& weights, SumRange terms);

} // namespace rowflow::detail
