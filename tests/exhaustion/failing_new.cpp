#include "exhaustion/failing_new.hpp"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace rowflow::test {
namespace {

/// Counts up, and the first failure is at 0.
std::atomic<std::int64_t> next_allocation = 0;
std::atomic<std::int64_t> failing_allocations = 0;

void* allocate_or_fail(std::size_t size, std::size_t alignment) {
  const std::int64_t number = next_allocation++;
  void* block = nullptr;
  if ((number >= 0 && number < failing_allocations) ||
      posix_memalign(&block, std::max(alignment, alignof(std::max_align_t)), size) != 0) {
    throw std::bad_alloc();
  }
  return block;
}

} // namespace

FailingNew::FailingNew(std::int64_t successes, std::int64_t failures) {
  next_allocation = -successes;
  failing_allocations = failures;
}

FailingNew::~FailingNew() { failing_allocations = 0; }

bool FailingNew::has_failed() const { return next_allocation > 0; }

} // namespace rowflow::test

// The other forms call these. They are not inlined, or gcc would see free() meet operator new.
[[gnu::noinline]] void* operator new(std::size_t size) {
  return rowflow::test::allocate_or_fail(size, 1);
}
[[gnu::noinline]] void* operator new(std::size_t size, std::align_val_t alignment) {
  return rowflow::test::allocate_or_fail(size, static_cast<std::size_t>(alignment));
}
[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, std::size_t /*size*/) noexcept {
  std::free(block);
}
[[gnu::noinline]] void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
  std::free(block);
}
