#pragma once

#include "common/arithmetic.hpp"

#include <rowflow/format.hpp>

#include <algorithm>
#include <cstdint>

// Rectangles as their edges. Whatever is rounded here is rounded outward.

namespace rowflow::detail {

struct Size {
  int width = 0;
  int height = 0;
};

/// Columns or rows [first, end). Wide enough for the far edge of any `Rect`.
struct Extent {
  std::int64_t first = 0;
  std::int64_t end = 0;

  [[nodiscard]] Extent clipped(int side) const {
    return {std::clamp<std::int64_t>(first, 0, side), std::clamp<std::int64_t>(end, 0, side)};
  }
  [[nodiscard]] Extent shifted(int by) const { return {first + by, end + by}; }
  /// The part in [start, start + length), counted from `start`.
  [[nodiscard]] Extent kept(int start, int length) const { return shifted(-start).clipped(length); }
  [[nodiscard]] Extent flipped(bool flips, int side) const {
    return flips ? Extent{side - end, side - first} : *this;
  }
  [[nodiscard]] Extent scaled(std::int64_t from, int to) const {
    return {first * to / from, divide_up(end * to, from)};
  }
};

struct Box {
  Box() = default;
  Box(Extent columns, Extent rows) : x(columns), y(rows) {}
  /// The part of `rect` that lies in the frame.
  Box(const Rect& rect, const ImageInfo& frame)
      : x(Extent{rect.x, std::int64_t{rect.x} + rect.width}.clipped(frame.width)),
        y(Extent{rect.y, std::int64_t{rect.y} + rect.height}.clipped(frame.height)) {}

  [[nodiscard]] bool is_empty() const { return x.first >= x.end || y.first >= y.end; }
  [[nodiscard]] bool meets(const Box& other) const {
    return std::max(x.first, other.x.first) < std::min(x.end, other.x.end) &&
           std::max(y.first, other.y.first) < std::min(y.end, other.y.end);
  }
  [[nodiscard]] Rect rect() const {
    return {static_cast<int>(x.first), static_cast<int>(y.first), static_cast<int>(x.end - x.first),
            static_cast<int>(y.end - y.first)};
  }

  void grow_to_hold(const Box& other) {
    if (is_empty()) {
      *this = other;
    } else if (!other.is_empty()) {
      x = {std::min(x.first, other.x.first), std::max(x.end, other.x.end)};
      y = {std::min(y.first, other.y.first), std::max(y.end, other.y.end)};
    }
  }

  Extent x;
  Extent y;
};

} // namespace rowflow::detail
