#include "schedule/placement.hpp"

#include <algorithm>
#include <functional>

namespace rowflow::detail {

Rect Placement::locate(const Rect& rect) const {
  return {frame.x + (orientation.flip_x ? frame.width - rect.x - rect.width : rect.x),
          frame.y + (orientation.flip_y ? frame.height - rect.y - rect.height : rect.y), rect.width,
          rect.height};
}

std::vector<Placement> place_nodes(const Pass& pass, const Component& channel) {
  const auto whole = [&](const ImageInfo& info) {
    return subsampled(Rect{0, 0, info.width, info.height}, channel);
  };
  std::vector<Placement> placements(pass.nodes.size() + 1);
  placements.back().frame = whole(pass.extent());
  for (std::size_t i = pass.nodes.size(); i-- > 0;) {
    const Placement& after = placements[i + 1];
    Placement& before = placements[i] = after;
    if (const auto* crop = pass.nodes[i].moves_by<Crop>()) {
      before.orientation.flip_x ^= crop->orientation.flip_x;
      before.orientation.flip_y ^= crop->orientation.flip_y;
      before.frame = whole(pass.nodes[i].input->info);
      const Rect kept = before.locate(subsampled(crop->source, channel));
      before.frame.x = after.frame.x - kept.x;
      before.frame.y = after.frame.y - kept.y;
    }
  }
  return placements;
}

Rect needed_frame(const Pass& pass, const std::vector<Placement>& placements, std::size_t first) {
  const auto window =
      std::find_if(pass.nodes.begin() + first, pass.nodes.end(), std::mem_fn(&Node::has_window));
  return placements[window - pass.nodes.begin()].frame;
}

Rect needed_chroma(const Pass& pass, const std::vector<Placement>& placements) {
  const auto window = std::find_if(pass.nodes.begin(), pass.nodes.end(), [](const Node& node) {
    return node.chroma_access.kind == AccessPattern::window;
  });
  return placements[window - pass.nodes.begin()].frame;
}

} // namespace rowflow::detail
