#pragma once

#include <gst/gst.h>

#include <array>
#include <optional>

namespace rowflow::gst {

/// Left, top, right and bottom.
using Edges = std::array<double, 4>;

/// What one scaler does to the picture and to its boxes.
struct Scaling {
  std::array<double, 2> input{};
  std::array<double, 2> output{};
  std::array<double, 2> borders{}; ///< Both together, across and down.
  double zoom = 1;                 ///< The greater of its two scales.
  double error = 0; ///< By how many pixels any edge of a box may still be off after `apply`.
  bool scales_boxes = false;
  bool loses_places = false; ///< It also crops or turns, and leaves the boxes as they were.

  /// Where a box that came out may have lain when it went in.
  void undo(Edges& box) const;
  /// Moves a box as the pixels moved.
  void apply(Edges& box) const;
};

/// Whether it is `videoscale` or one like it, `nvvidconv`, or a `videoflip` that moves boxes.
bool is_scaler(GstElement* element);

/// Nothing until both pads have caps, or if it leaves every pixel in its place.
std::optional<Scaling> scaling_of(GstElement* scaler, GstPad* sink, GstPad* source);

} // namespace rowflow::gst
