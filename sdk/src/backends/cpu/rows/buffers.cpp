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

constexpr std::uintptr_t kPage = 4096;

/// A load waits for an earlier store to the same place in any page. So each buffer starts some
/// lines further into its page than the one before, wherever the heap has put it.
u8* staggered(u8* block) {
  thread_local std::uintptr_t place = 0;
  place += 9 * std::uintptr_t{kCacheLine};
  return block + (place - reinterpret_cast<std::uintptr_t>(block)) % kPage;
}

} // namespace

RowBuffer::RowBuffer(int row_bytes, int rows)
    : pitch_(pitch_for(row_bytes)), allocation_(allocate_host(pitch_ * rows + kPage)),
      first_(staggered(allocation_.bytes.get()) + kMarginBytes) {
  std::memset(first_ - kMarginBytes, 0, pitch_ * rows);
}

} // namespace rowflow::detail::cpu
