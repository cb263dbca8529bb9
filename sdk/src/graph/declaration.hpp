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
  filtered, ///< The node works on it, and on nothing else.
  replaced, ///< A conversion makes all channels anew, of luma alone.
  mixed,    ///< A conversion makes them of all the input's channels.
};

enum Trait : unsigned {
  kNeedsPosition = 1, ///< What it makes of a pixel depends on where that lies.
  kNeedsParity = 2,   ///< It depends only on whether the column and the row are even.
  kFramesOnly = 4,    ///< It cannot work on a stream of rows, whatever its access.
  kStandalone = 8,    ///< It does not go over the frame by rows, so nothing fuses with it.
  kInPlace = 16,      ///< It changes its input where that lies.
  kChromaOnly = 32,   ///< Luma goes by unchanged, so the node can go if nothing reads its chroma.
  kKeepsLevels = 64,  ///< It only moves or picks samples, or takes means of them.
};

/// What a kind of node says of itself, for one input.
struct Declaration {
  ValueType output;
  AccessPattern access{};
  unsigned traits = 0;
  Chroma chroma = Chroma::passes;
  std::size_t state_bytes = 0;
  std::optional<Move> move{};
  AccessPattern chroma_access{}; ///< In samples of chroma, if it is `filtered`.
};

} // namespace rowflow::detail
