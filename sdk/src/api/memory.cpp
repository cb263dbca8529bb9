#include "backends/engine.hpp"
#include "common/access.hpp"
#include "common/edge.hpp"
#include "image/allocation.hpp"

#include <algorithm>

namespace rowflow {

struct Buffer::Impl {
  detail::Allocation allocation;
  std::size_t size;
};

Buffer::Buffer(const Device& device, std::size_t size, Memory memory) try {
  detail::require_addressable(memory, "a buffer");
  impl_ = std::make_unique<Impl>(
      Impl{detail::Access::engine(device)->allocate(std::max<std::size_t>(size, 1), memory), size});
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Buffer::Buffer(Buffer&& other) noexcept = default;
Buffer& Buffer::operator=(Buffer&& other) noexcept = default;
Buffer::~Buffer() = default;

std::uint8_t* Buffer::data() { return impl_->allocation.bytes.get(); }
const std::uint8_t* Buffer::data() const { return impl_->allocation.bytes.get(); }
std::size_t Buffer::size() const { return impl_->size; }
Memory Buffer::memory() const { return impl_->allocation.memory; }

} // namespace rowflow
