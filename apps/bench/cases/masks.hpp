#pragma once

#include <string>
#include <vector>

namespace rowflow::bench {

/// A square mask of fractional weights that add up to 1.
struct FloatMask {
  int side = 0;
  std::vector<double> weights; ///< Row by row.
  std::vector<double> factor;  ///< If the mask is this times its transpose; else empty.

  /// A multiply and an add for each weight, or for each of the two factors' weights.
  [[nodiscard]] int flops_per_sample() const { return 2 * side * (factor.empty() ? side : 2); }
  /// Such as `convolve([0.1 0.2 ...; ...])`.
  [[nodiscard]] std::string convolve_text() const;
};

/// Has no symmetry, no zero and no factors, so there is no shortcut.
FloatMask dense_mask(int side);
/// Separable.
FloatMask tent_mask(int side);
/// What `gaussian(side)` means, from a side of 11.
FloatMask gaussian_mask(int side);

} // namespace rowflow::bench
