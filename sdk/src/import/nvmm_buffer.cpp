#include "common/edge.hpp"
#include "import/nvmm_library.hpp"

#include <rowflow/surface.hpp>

namespace rowflow {

namespace nvmm = detail::nvmm;

struct NvmmBuffer::Impl {
  nvmm::OwnBatch batch;
};

bool NvmmBuffer::is_available() try {
  return nvmm::find_library() != nullptr;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

bool NvmmBuffer::can_hold(Format format) try {
  return nvmm::to_color_format({format}).has_value();
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

bool NvmmBuffer::can_label(const ImageInfo& info) try {
  return nvmm::has_color_format_for(info);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

std::optional<ImageInfo> NvmmBuffer::info_of(const void* nvbufsurface) try {
  const auto* batch = static_cast<const nvmm::Batch*>(nvbufsurface);
  return nvmm::holds_a_frame(batch) ? nvmm::info_of(*batch->frames) : std::nullopt;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

NvmmBuffer::NvmmBuffer(const ImageInfo& info, int gpu_index) try
    : impl_(
          std::make_unique<Impl>(Impl{nvmm::create(info, nvmm::Tiling::pitch_linear, gpu_index)})) {
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

NvmmBuffer::NvmmBuffer(NvmmBuffer&& other) noexcept = default;
NvmmBuffer& NvmmBuffer::operator=(NvmmBuffer&& other) noexcept = default;
NvmmBuffer::~NvmmBuffer() = default;

void* NvmmBuffer::get() const { return impl_->batch.get(); }

std::size_t NvmmBuffer::struct_size() try {
  return nvmm::library().batch_bytes;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

} // namespace rowflow
