#pragma once

#include <algorithm>
#include <cstdlib>

namespace rowflow::detail {

enum class Border { replicate, reflect, blank };

/// The position inside [0, size) whose sample stands in for the one at `position`.
template <class Integer> Integer inside(Integer position, Integer size, Border border) {
  if (position >= 0 && position < size) {
    return position;
  }
  if (border != Border::reflect || size == 1) {
    return std::clamp<Integer>(position, 0, size - 1);
  }
  const Integer period = 2 * (size - 1);
  const Integer phase = std::abs(position) % period;
  return std::min(phase, period - phase);
}

} // namespace rowflow::detail
