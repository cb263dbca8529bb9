#pragma once

#include "image/box.hpp"

#include <string_view>

// Whether a calibration or a map is for frames of some size.

namespace rowflow::detail {

/// How far a position is from the middle of a frame, as a fraction of the side where that is most.
double offset_from_middle(double x, double y, Size frame);

/// Whether a lens's centre there shows that it was found in frames of another size.
bool misses_middle(double x, double y, Size frame);

/// Takes a position to a resized frame: times the scale, plus the shift. The frames' edges stay
/// together, and those lie half a pixel before position 0.
struct FrameScale {
  double x;
  double y;

  [[nodiscard]] double shift_x() const { return (x - 1) / 2; }
  [[nodiscard]] double shift_y() const { return (y - 1) / 2; }
};

/// Throws ErrorCode::file, naming `what`, unless the two have one shape.
FrameScale scale_between(std::string_view what, Size made_for, Size frame);

} // namespace rowflow::detail
