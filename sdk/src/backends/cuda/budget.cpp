#include "backends/cuda/budget.hpp"

#include <algorithm>

namespace rowflow::detail {
namespace {

constexpr int kMaxTiles = 2;
/// Past this, recomputing halos costs more than writing the frame and reading it again.
constexpr int kMaxReach = 16;
/// At four registers a row, which is what the narrowest lanes take.
constexpr int kMaxRegisterRows = 16;

/// It keeps its neighbours' pixels too, and works on many at once.
bool is_heavy(const SampleOperation& window) {
  return window.form == WindowForm::small && std::max(window.radius_x, window.radius_y) > 1;
}

bool is_tiled(const Step& step) {
  return step.as_window() != nullptr && needs_tile(*step.as_window());
}

} // namespace

bool needs_tile(const SampleOperation& window) {
  return window.radius_y > kMaxSmallRadius || window.form == WindowForm::large ||
         (is_heavy(window) && window.channels > 1);
}

bool has_tiles(const Pass& pass) { return std::any_of(pass.begin(), pass.end(), is_tiled); }

Reach reach_of(const Pass& pass) {
  Reach reach;
  for (const Step& step : pass) {
    if (const SampleOperation* window = step.as_window()) {
      reach.x += window->radius_x;
      reach.y += window->radius_y;
    }
    reach.x += step.own_radius();
    reach.y += step.own_radius();
  }
  return reach;
}

int register_rows(const Pass& pass) {
  int rows = 0;
  for (const Step& step : pass) {
    const SampleOperation* window = step.as_window();
    if (window != nullptr && !needs_tile(*window)) {
      rows += (is_heavy(*window) ? 4 : 2) * window->radius_y *
              layout_of(step.input.format).active_channels();
    }
    rows += 2 * step.own_radius() * layout_of(step.input.format).active_channels();
  }
  // Alpha and packed chroma wait for the windows' centre to reach them.
  const Layout& output = layout_of(pass.back().output.format);
  return rows + (output.packs_chroma() || output.channels() == 4 ? reach_of(pass).y : 0);
}

bool windows_fit(const Pass& pass) {
  const auto tiles = std::count_if(pass.begin(), pass.end(), is_tiled);
  const Reach reach = reach_of(pass);
  return std::max(reach.x, reach.y) <= kMaxReach && register_rows(pass) <= kMaxRegisterRows &&
         tiles <= kMaxTiles;
}

} // namespace rowflow::detail
