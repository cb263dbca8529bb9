#include "backends/cpu/rows/buffers.hpp"

#include "common/arithmetic.hpp"

#include <cstring>

namespace rowflow::detail::cpu {
namespace {

/// A block of the widest pixels, which is more than a block of sums and the widest border.
constexpr int kMarginBytes = kBlock * 8;

/// An odd number of cache lines, so that the rows of a window fall in different sets.
std::ptrdiff_t pitch_for(int row_bytes) {
  return (divide_up(row_bytes + 2 * kMarginBytes, kCacheLine) | 1) * kCacheLine;
}

} // namespace

RowBuffer::RowBuffer(int row_bytes, int rows)
    : pitch_(pitch_for(row_bytes)), allocation_(allocate_host(pitch_ * rows)),
      first_(allocation_.bytes.get() + kMarginBytes) {
  std::memset(allocation_.bytes.get(), 0, pitch_ * rows);
}

} // namespace rowflow::detail::cpu
