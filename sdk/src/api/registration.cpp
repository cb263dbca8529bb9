#include "backends/engine.hpp"
#include "common/access.hpp"
#include "common/edge.hpp"
#include "import/imported.hpp"

namespace rowflow {

struct Registration::Impl {
  detail::Holds holds;
  Memory memory = Memory::host;
};

Registration::Registration(const Device& device, void* data, std::size_t size) try
    : impl_(std::make_unique<Impl>()) {
  if (const detail::Importer* gpu = detail::Access::engine(device)->importer()) {
    impl_->memory = gpu->pin(data, size, impl_->holds);
  }
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Registration::Registration(Registration&& other) noexcept = default;
Registration& Registration::operator=(Registration&& other) noexcept = default;
Registration::~Registration() = default;

Memory Registration::memory() const { return impl_->memory; }

} // namespace rowflow
