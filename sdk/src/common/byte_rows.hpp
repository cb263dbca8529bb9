#pragma once

#include <cstddef>
#include <cstdint>

namespace rowflow::detail {

/// The bytes of a plane or of an array, without the padding between its rows.
struct ByteRows {
  const std::uint8_t* data;
  std::size_t pitch; ///< At least `bytes`.
  std::size_t bytes; ///< In a row.
  std::size_t count;

  [[nodiscard]] std::uintptr_t start(std::size_t y) const {
    return reinterpret_cast<std::uintptr_t>(data) + y * pitch;
  }
  [[nodiscard]] std::uintptr_t end(std::size_t y) const { return start(y) + bytes; }
};

inline bool share_a_byte(const ByteRows& a, const ByteRows& b) {
  if (a.bytes * a.count == 0 || b.bytes * b.count == 0 || a.end(a.count - 1) <= b.start(0) ||
      b.end(b.count - 1) <= a.start(0)) {
    return false;
  }
  // The rows of both are sorted intervals, so one walk over them finds any meeting.
  for (std::size_t i = 0, j = 0; i < a.count && j < b.count;) {
    if (a.end(i) <= b.start(j)) {
      ++i;
    } else if (b.end(j) <= a.start(i)) {
      ++j;
    } else {
      return true;
    }
  }
  return false;
}

} // namespace rowflow::detail
