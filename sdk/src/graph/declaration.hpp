#pragma once

#include "graph/border.hpp"
#include "graph/value.hpp"

// All that the planner knows of a node. It never asks what kind a node is.

namespace rowflow::detail {

/// Which part of an input each pixel of the result depends on.
struct AccessPattern {
  enum Kind {
    point,  ///< The pixel in its own place.
    window, ///< Those within the radii of that.
    gather, ///< A few that may lie anywhere.
    whole,
  };

  Kind kind = point;
  int radius_x = 0;
  int radius_y = 0;
  Border border = Border::replicate;
  std::optional<Rect> region{}; ///< Set if it reads only this part, and what lies within the radii.

  static AccessPattern around(int radius_x, int radius_y, Border border = Border::replicate) {
    return {radius_x > 0 || radius_y > 0 ? window : point, radius_x, radius_y, border};
  }
  /// Whether the input must be complete, and in memory, before the node starts.
  [[nodiscard]] bool needs_all() const { return kind == gather || kind == whole; }
};

/// What becomes of the chroma of YUV.
enum class Chroma {
  passes,   ///< It goes by unchanged, if the result has any.
  neutral,  ///< It loses its colour.
  replaced, ///< A conversion makes all channels anew, of luma alone.
  mixed,    ///< A conversion makes them of all the input's channels.
};

struct Traits {
  Chroma chroma = Chroma::passes;
  bool needs_position = false; ///< What it makes of a pixel depends on where that lies.
  bool needs_parity = false;   ///< It depends only on whether the column and the row are even.
  bool streams = true;         ///< It can work on rows as they arrive, if its access allows.
  bool is_standalone = false;  ///< It does not go over the frame by rows, so nothing fuses with it.
  bool is_in_place = false;    ///< It changes its input where that lies.

  [[nodiscard]] bool converts() const {
    return chroma == Chroma::replaced || chroma == Chroma::mixed;
  }
};

/// What a kind of node says of itself, for one input.
struct Declaration {
  ValueType output;
  AccessPattern access{};
  Traits traits{};
  std::optional<Move> move{};
  std::size_t state_bytes = 0;
};

} // namespace rowflow::detail
