#pragma once

#include "image/layout.hpp"

namespace rowflow::detail {

/// What the stored values of a frame mean, by its format, range and bits.
struct Levels {
  explicit Levels(const ImageInfo& info);

  double black = 0;
  double white = 0;
  /// White in full range. Limited range has room between its own white and this.
  double peak = 0;
  double neutral = 0;     ///< The chroma of gray.
  double chroma_span = 0; ///< From the most negative chroma to the most positive.

  [[nodiscard]] double span() const { return white - black; }
  /// What a difference of 1 in full range comes to.
  [[nodiscard]] double scale() const { return span() / peak; }
  /// The stored value of a gray from 0 to 1.
  [[nodiscard]] double of_gray(double share) const { return black + share * span(); }
};

bool is_limited(const ImageInfo& info);
/// The greatest value that an integer sample may have. It is less than its type can hold where the
/// high bits are unused.
int greatest_sample(const ImageInfo& info);
inline int neutral_chroma(Format format) { return static_cast<int>(Levels({format}).neutral); }

} // namespace rowflow::detail
