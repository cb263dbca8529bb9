#include "schedule/placement.hpp"

#include <algorithm>

namespace rowflow::detail {

Rect Placement::locate(const Rect& rect) const {
  return {frame.x + (orientation.flip_x ? frame.width - rect.x - rect.width : rect.x),
          frame.y + (orientation.flip_y ? frame.height - rect.y - rect.height : rect.y), rect.width,
          rect.height};
}

std::vector<Placement> place_steps(const Pass& pass, const Component& channel) {
  const auto whole = [&](const ImageInfo& info) {
    return subsampled(Rect{0, 0, info.width, info.height}, channel);
  };
  std::vector<Placement> placements(pass.size() + 1);
  placements.back().frame = whole(pass.back().extent());
  for (std::size_t i = pass.size(); i-- > 0;) {
    const Placement& after = placements[i + 1];
    Placement& before = placements[i] = after;
    if (const auto* geometry = pass[i].as<GeometryOperation>()) {
      before.orientation.flip_x ^= geometry->orientation.flip_x;
      before.orientation.flip_y ^= geometry->orientation.flip_y;
      before.frame = whole(pass[i].input);
      const Rect kept = before.locate(subsampled(geometry->source, channel));
      before.frame.x = after.frame.x - kept.x;
      before.frame.y = after.frame.y - kept.y;
    }
  }
  return placements;
}

Rect needed_frame(const Pass& pass, const std::vector<Placement>& placements) {
  const auto first_window = std::find_if(pass.begin(), pass.end(),
                                         [](const Step& step) { return step.sees_neighbours(); });
  return placements[first_window - pass.begin()].frame;
}

} // namespace rowflow::detail
