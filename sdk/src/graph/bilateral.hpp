#pragma once

#include "shared/bilateral.cuh"

#include <cstdint>
#include <vector>

// The arithmetic of a bilateral filter, which every back end follows to the bit.

namespace rowflow::detail {

inline constexpr int kMaxBilateralSide = 15;

/// A neighbour weighs 2^-((difference * by_difference)^2 + distance^2 * by_distance). The
/// difference is summed over R, G and B, and the distance is in pixels.
struct Bilateral {
  struct Neighbour {
    int dx; ///< In samples of its plane.
    int dy;
    int squared_distance;
  };

  int radius = 1;  ///< Of the disc, in pixels.
  int shift_x = 0; ///< How far its plane is subsampled.
  int shift_y = 0;
  float by_difference = 0;
  float by_distance = 0;

  /// Row by row, without the centre. So the first lies opposite the last, and so on.
  [[nodiscard]] std::vector<Neighbour> neighbours() const;
};

/// The weights of 8-bit samples, in steps that 16-bit SIMD lanes can take. They are within 0.4%.
struct ByteWeights {
  static constexpr int kExponentBits = 10; ///< After the point.
  /// The exponent stops here, where a weight rounds to 0.
  static constexpr int kLastExponent = (16 << kExponentBits) - 1;
  /// -2^-x from 0 to 1, with 15 bits after the point. It is negative because 1 would not fit.
  static constexpr int kParabola[] = {-kernels::kCentreWeight, 22027, -5623};

  explicit ByteWeights(const Bilateral& filter);

  [[nodiscard]] int exponent_at(int squared_distance) const;
  [[nodiscard]] int weight(int difference, int exponent_of_place) const;
  /// Those of kernels/shared/bilateral.cuh.
  [[nodiscard]] std::vector<std::uint16_t> tables(int radius, int channels) const;

  int limit; ///< A larger difference counts as this, so that its product with the gain has 16 bits.
  int gain;  ///< A difference times this is the exponent's root, with 13 bits after the point.
  int trim;  ///< Makes up for the rounding of the gain, with 16 bits after the point.
  double by_distance;
};

} // namespace rowflow::detail
