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

/// The part of an image that the nodes from number `first` on can need: the frame of their first
/// window, or else the output.
Rect needed_frame(const Pass& pass, const std::vector<Placement>& placements,
                  std::size_t first = 0);
/// The same for chroma.
Rect needed_chroma(const Pass& pass, const std::vector<Placement>& placements);

} // namespace rowflow::detail
