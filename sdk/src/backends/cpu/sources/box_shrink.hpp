#pragma once

#include "backends/cpu/rows/picks.hpp"
#include "backends/cpu/rows/plane.hpp"
#include "backends/cpu/rows/sum.hpp"

namespace rowflow::detail::cpu {

/// Shrinks 8-bit rows by whole ratios. It finds the mean of the block at every pixel, which takes
/// no shuffles, and only then picks those that it needs.
class BoxShrink {
public:
  static constexpr int kLongestSide = 8;

  /// Nothing for other samples, for a longer side, or if 16-bit lanes cannot divide exactly.
  static std::optional<BoxShrink> of(const Plane& input, int width, int height);

  [[nodiscard]] int height() const { return height_; }

  /// From as many rows as a block has. The result is placed as a `Picker`'s is.
  const u8* shrunk(Context& context, const u8* const* rows, u8* room);

private:
  BoxShrink(const Plane& input, int width, int height, const Sum& mean);

  int samples_;
  int height_;
  RowBuffer sums_; ///< The columns' sums, and then each widened row.
  RowBuffer means_;
  RowSum down_;
  RowSum across_;
  Picker picker_;
};

} // namespace rowflow::detail::cpu
