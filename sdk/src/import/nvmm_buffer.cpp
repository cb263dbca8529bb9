#include "import/nvmm_library.hpp"

#include <rowflow/surface.hpp>

namespace rowflow {

namespace nvmm = detail::nvmm;

struct NvmmBuffer::Impl {
  nvmm::OwnBatch batch;
};

bool NvmmBuffer::is_available() { return nvmm::find_library() != nullptr; }

bool NvmmBuffer::can_hold(Format format) { return nvmm::to_color_format({format}).has_value(); }

bool NvmmBuffer::can_label(const ImageInfo& info) { return nvmm::has_color_format_for(info); }

std::optional<ImageInfo> NvmmBuffer::info_of(const void* nvbufsurface) {
  const auto* batch = static_cast<const nvmm::Batch*>(nvbufsurface);
  return nvmm::holds_a_frame(batch) ? nvmm::info_of(*batch->frames) : std::nullopt;
}

NvmmBuffer::NvmmBuffer(const ImageInfo& info, int gpu_index)
    : impl_(
          std::make_unique<Impl>(Impl{nvmm::create(info, nvmm::Tiling::pitch_linear, gpu_index)})) {
}

NvmmBuffer::NvmmBuffer(NvmmBuffer&& other) noexcept = default;
NvmmBuffer& NvmmBuffer::operator=(NvmmBuffer&& other) noexcept = default;
NvmmBuffer::~NvmmBuffer() = default;

void* NvmmBuffer::get() const { return impl_->batch.get(); }
std::size_t NvmmBuffer::struct_size() { return nvmm::library().batch_bytes; }

} // namespace rowflow
