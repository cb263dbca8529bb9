#include "support/throws.hpp"

#include <dlfcn.h>

#include <atomic>
#include <cstddef>

namespace rowflow::test {
namespace {

std::atomic<int> throw_count = 0;

} // namespace

int throws_so_far() { return throw_count; }

// Stands before the runtime's function, which every `throw` of a new exception calls.
[[gnu::visibility("default")]] void* count_throw(std::size_t size) noexcept
    __asm__("__cxa_allocate_exception");

void* count_throw(std::size_t size) noexcept {
  static const auto allocate =
      reinterpret_cast<decltype(&count_throw)>(dlsym(RTLD_NEXT, "__cxa_allocate_exception"));
  ++throw_count;
  return allocate(size);
}

} // namespace rowflow::test
