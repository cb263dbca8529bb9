#include "image/allocation.hpp"

#include "common/edge.hpp"
#include "common/enum_names.hpp"
#include "common/text.hpp"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif
#include <sys/mman.h>

#include <cstdlib>

namespace rowflow {
namespace {

constexpr detail::EnumNames<Memory, 5> kMemories{"Memory",
                                                 {"host", "mapped", "managed", "device", "array"}};

} // namespace

detail::Allocation detail::allocate_host(std::size_t size) {
  constexpr std::size_t kAlignment = 256;
  constexpr std::size_t kHugePage = 2 << 20;
  const std::size_t huge_bytes = size / kHugePage * kHugePage;
  const std::size_t alignment = huge_bytes > 0 ? kHugePage : kAlignment;
  // Aligned here, because glibc cannot fit an aligned block into the hole that one of the same size
  // has left. Frames that come and go would spread over ten times their size.
  const std::size_t room = size + alignment;
  auto* const block = static_cast<std::uint8_t*>(room > size ? std::malloc(room) : nullptr);
  if (block == nullptr) {
    fail(ErrorCode::out_of_memory, "cannot allocate ", size, " bytes of host memory");
  }
  std::uint8_t* const data = block + -reinterpret_cast<std::uintptr_t>(block) % alignment;
#ifdef __SANITIZE_ADDRESS__
  ASAN_POISON_MEMORY_REGION(block, room);
  ASAN_UNPOISON_MEMORY_REGION(data, size);
#endif
  // A row of a large frame is about a page, and each page costs a walk of the page tables.
  if (huge_bytes > 0) {
    madvise(data, huge_bytes, MADV_HUGEPAGE);
  }
  return {{data, [block](std::uint8_t* /*data*/) { std::free(block); }}, Memory::host};
}

void detail::validate(Memory memory) { kMemories.validate(memory); }

void detail::require_addressable(Memory memory, std::string_view what) {
  validate(memory);
  if (memory == Memory::array) {
    fail(ErrorCode::invalid_argument, what,
         " cannot be a CUDA array, which only a filter or rowflow::copy reads, and only whole");
  }
}

std::string_view to_string(Memory memory) try {
  return kMemories.name_of(memory);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

} // namespace rowflow
