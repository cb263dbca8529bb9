#pragma once

#include "schedule/pass.hpp"

#include <vector>

// A pass works in the coordinates of its output. Crops and flips cost it nothing: they only say
// where, and which way round, the frame of each earlier node lies in those coordinates.

namespace rowflow::detail {

struct Placement {
  Rect frame;
  Orientation orientation;

  /// Where a rectangle of this frame lies.
  [[nodiscard]] Rect locate(const Rect& rect) const;
};

/// The input of each node and, last, the pass's output, in the samples of one channel.
std::vector<Placement> place_nodes(const Pass& pass, const Component& channel = {});

/// The part of its input that a pass can need: the frame of its first window, or else its output.
Rect needed_frame(const Pass& pass, const std::vector<Placement>& placements,
                  AccessPattern Node::*access = &Node::access);

} // namespace rowflow::detail
