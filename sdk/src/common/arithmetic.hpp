#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

namespace rowflow::detail {

inline bool is_whole(double number) { return number == std::floor(number); }

inline std::uint32_t bits_of(float value) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

/// For a value that is not negative.
template <class T> constexpr T divide_up(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T> constexpr T round_up(T value, T multiple) {
  return divide_up(value, multiple) * multiple;
}

} // namespace rowflow::detail
