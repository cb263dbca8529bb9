#include "backends/reference/interpreter.hpp"
#include "shared/mosaic.cuh"

#include <algorithm>

namespace rowflow::detail::reference {

void Interpreter::apply(const DemosaicOperation& operation, const Layout& layout) {
  std::swap(frame[0], scratch_);
  const Plane& mosaic = scratch_;
  for (int channel = 0; channel < 3; ++channel) {
    frame.at(channel).resize(mosaic.width(), mosaic.height());
  }
  const auto rounded = [white = sample_max(layout.type)](int sum, int bits) {
    return std::clamp((sum + (1 << bits) / 2) >> bits, 0, white);
  };
  for (int y = 0; y < mosaic.height(); ++y) {
    const bool has_red = y % 2 == operation.red_y;
    for (int x = 0; x < mosaic.width(); ++x) {
      const auto at = [&](int dx, int dy) {
        return static_cast<int>(
            mosaic.row(inside(y + dy, mosaic.height(),
                              Border::reflect))[inside(x + dx, mosaic.width(), Border::reflect)]);
      };
      const bool is_green = (x % 2 == operation.red_x) != has_red;
      const kernels::Site<int> site = operation.is_malvar
                                          ? kernels::interpolate_site<true>(is_green, at, rounded)
                                          : kernels::interpolate_site<false>(is_green, at, rounded);
      frame[has_red ? 0 : 2].row(y)[x] = site.own;
      frame[1].row(y)[x] = site.green;
      frame[has_red ? 2 : 0].row(y)[x] = site.other;
    }
  }
}

} // namespace rowflow::detail::reference
