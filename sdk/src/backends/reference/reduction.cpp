#include "backends/reference/interpreter.hpp"

namespace rowflow::detail::reference {

void Interpreter::apply(const TapOperation& operation, const Layout& layout, std::uint64_t* totals,
                        const Band& band) const {
  const Rect& region = operation.region;
  const int top = std::max(region.y, band.top);
  const int bottom = std::min(region.y + region.height, band.bottom);
  const Rect part{region.x, top - band.origin, region.width, std::max(bottom - top, 0)};
  for (int channel = 0; channel < layout.active_channels(); ++channel) {
    const Plane& plane = frame.at(channel);
    operation.define({plane.row(0), plane.width(), plane.height(), part, top - region.y},
                     totals + channel * operation.totals_per_channel);
  }
}

} // namespace rowflow::detail::reference
