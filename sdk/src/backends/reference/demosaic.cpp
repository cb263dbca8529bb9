#include "backends/reference/interpreter.hpp"
#include "shared/mosaic.cuh"

#include <algorithm>

namespace rowflow::detail::reference {

void apply(Interpreter& state, const Node& node, const Demosaic& demosaic) {
  const Layout& layout = node.input_layout();
  std::swap(state.frame[0], state.scratch);
  const Plane& mosaic = state.scratch;
  for (int channel = 0; channel < 3; ++channel) {
    state.frame.at(channel).resize(mosaic.width(), mosaic.height());
  }
  const auto rounded = [white = sample_max(layout.type)](int sum, int bits) {
    return std::clamp((sum + (1 << bits) / 2) >> bits, 0, white);
  };
  for (int y = 0; y < mosaic.height(); ++y) {
    const bool has_red = y % 2 == demosaic.red_y;
    for (int x = 0; x < mosaic.width(); ++x) {
      const auto at = [&](int dx, int dy) {
        return static_cast<int>(
            mosaic.row(inside(y + dy, mosaic.height(),
                              Border::reflect))[inside(x + dx, mosaic.width(), Border::reflect)]);
      };
      const bool is_green = (x % 2 == demosaic.red_x) != has_red;
      const kernels::Site<int> site = demosaic.is_malvar
                                          ? kernels::interpolate_site<true>(is_green, at, rounded)
                                          : kernels::interpolate_site<false>(is_green, at, rounded);
      state.frame[has_red ? 0 : 2].row(y)[x] = site.own;
      state.frame[1].row(y)[x] = site.green;
      state.frame[has_red ? 2 : 0].row(y)[x] = site.other;
    }
  }
}

} // namespace rowflow::detail::reference
