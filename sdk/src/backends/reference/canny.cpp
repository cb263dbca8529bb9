#include "backends/reference/interpreter.hpp"
#include "shared/edge_map.cuh"

namespace rowflow::detail::reference {
namespace {

// What a pixel is until it is drawn.
constexpr float kCandidate = 1;
constexpr float kEdge = 255;

struct Slope {
  int x;
  int y;

  [[nodiscard]] int steepness() const { return std::abs(x) + std::abs(y); }
};

Slope slope_at(const Plane& plane, int x, int y) {
  const auto at = [&](int dx, int dy) {
    return static_cast<int>(plane.row(
        std::clamp(y + dy, 0, plane.height() - 1))[std::clamp(x + dx, 0, plane.width() - 1)]);
  };
  return {at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1),
          at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1)};
}

bool is_inside(const Plane& plane, int x, int y) {
  return x >= 0 && x < plane.width() && y >= 0 && y < plane.height();
}

/// Whether it is steeper than its two neighbours along the gradient. Of two equals side by side or
/// one above the other, the first is.
bool is_peak(const Plane& steepness, int x, int y, Slope slope) {
  const auto at = [&](int dx, int dy) {
    return is_inside(steepness, x + dx, y + dy) ? steepness.row(y + dy)[x + dx] : 0;
  };
  const int run = std::abs(slope.x);
  const int rise = std::abs(slope.y) << kernels::kTangentBits;
  if (rise < run * kernels::kTangent) {
    return at(0, 0) > at(-1, 0) && at(0, 0) >= at(1, 0);
  }
  if (rise > run * (kernels::kTangent + (2 << kernels::kTangentBits))) {
    return at(0, 0) > at(0, -1) && at(0, 0) >= at(0, 1);
  }
  const int side = (slope.x < 0) == (slope.y < 0) ? 1 : -1;
  return at(0, 0) > at(-side, -1) && at(0, 0) > at(side, 1);
}

} // namespace

void apply(Interpreter& state, const Node& /*node*/, const SuppressNonMaxima& peaks) {
  const Plane& plane = state.frame[0];
  Plane& steepness = state.converted[0];
  steepness.resize(plane.width(), plane.height());
  steepness.each([&](int x, int y, float& sample) { sample = slope_at(plane, x, y).steepness(); });
  state.scratch.resize(plane.width(), plane.height());
  state.scratch.each([&](int x, int y, float& sample) {
    const float own = steepness.row(y)[x];
    const bool is_candidate = own > peaks.low && is_peak(steepness, x, y, slope_at(plane, x, y));
    sample = !is_candidate ? 0 : own > peaks.high ? kEdge : kCandidate;
  });
  std::swap(state.frame[0], state.scratch);
}

void apply(Interpreter& state, const Node& /*node*/, const LinkEdges& /*link*/) {
  Plane& plane = state.frame[0];
  std::vector<std::pair<int, int>> unfollowed;
  plane.each([&](int x, int y, float sample) {
    if (sample == kEdge) {
      unfollowed.emplace_back(x, y);
    }
  });
  while (!unfollowed.empty()) {
    const auto [from_x, from_y] = unfollowed.back();
    unfollowed.pop_back();
    for (int y = from_y - 1; y <= from_y + 1; ++y) {
      for (int x = from_x - 1; x <= from_x + 1; ++x) {
        if (is_inside(plane, x, y) && plane.row(y)[x] == kCandidate) {
          plane.row(y)[x] = kEdge;
          unfollowed.emplace_back(x, y);
        }
      }
    }
  }
}

void apply(Interpreter& state, const Node& /*node*/, const DrawBitmap& /*draw*/) {
  state.frame[0].each(
      [](int /*x*/, int /*y*/, float& sample) { sample = sample == kEdge ? kEdge : 0; });
}

} // namespace rowflow::detail::reference
