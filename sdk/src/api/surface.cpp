#include "backends/engine.hpp"
#include "common/access.hpp"
#include "common/edge.hpp"
#include "common/text.hpp"
#include "image/views.hpp"
#include "import/imported.hpp"

#include <utility>

namespace rowflow {
namespace {

using detail::fail;
using detail::Imported;

const detail::Importer* importer_of(const Device& device) {
  return detail::Access::engine(device)->importer();
}

const detail::Importer& require_gpu(const Device& device, std::string_view what) {
  const detail::Importer* gpu = importer_of(device);
  if (gpu == nullptr) {
    fail(ErrorCode::invalid_argument, "a CPU back end cannot read ", what,
         "; use the cuda back end");
  }
  return *gpu;
}

} // namespace

Lease::Lease(const Imported& imported, bool writes)
    : imported_(&imported), writes_(writes), view_(imported.view) {
  if (imported.begin_use) {
    imported.begin_use(writes, view_);
  }
}

Lease::Lease(Lease&& other) noexcept
    : imported_(std::exchange(other.imported_, nullptr)), writes_(other.writes_),
      view_(other.view_) {}

Lease::~Lease() {
  if (imported_ != nullptr && imported_->end_use) {
    imported_->end_use(writes_);
  }
}

Surface Surface::from_nvmm(const Device& device, void* nvbufsurface) try {
  return Surface(detail::import_nvmm(importer_of(device), nvbufsurface));
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Surface Surface::from_egl_image(const Device& device, void* image, const ImageInfo& info,
                                const std::array<std::size_t, kMaxPlanes>& pitches) try {
  validate(info);
  Imported imported;
  imported.view =
      require_gpu(device, "an EGLImage").take_egl_image(image, info, pitches, imported.holds);
  imported.is_registered = true;
  return Surface(std::move(imported));
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Surface Surface::from_dmabuf(const Device& device, const ImageInfo& info,
                             const std::array<DmabufPlane, kMaxPlanes>& planes) try {
  validate(info);
  return Surface(detail::import_dmabuf(importer_of(device), info, planes));
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Surface Surface::from_cuda_arrays(const Device& device, const ImageInfo& info,
                                  const std::array<void*, kMaxPlanes>& arrays) try {
  validate(info);
  Imported imported;
  imported.view = require_gpu(device, "a CUDA array").take_arrays(info, arrays, imported.holds);
  return Surface(std::move(imported));
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Surface::Surface(Imported imported) try : impl_(std::make_unique<Imported>(std::move(imported))) {
  detail::check_view(impl_->view, info(), "imported frame");
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Surface::Surface(Surface&& other) noexcept = default;
Surface& Surface::operator=(Surface&& other) noexcept = default;
Surface::~Surface() = default;

const ImageInfo& Surface::info() const { return impl_->view.info; }
Memory Surface::memory() const { return impl_->view.memory; }
bool Surface::is_registered() const { return impl_->is_registered; }

bool Surface::is_stale() const try {
  return impl_->is_stale && impl_->is_stale();
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Lease Surface::read() const try { return {*impl_, false}; } catch (const std::exception&) {
  detail::rethrow_at_edge();
}

WriteLease Surface::write() try {
  const char* obstacle =
      memory() == Memory::array ? "it is block-linear, or a CUDA array" : impl_->read_only_because;
  if (obstacle != nullptr) {
    fail(ErrorCode::invalid_argument, "this surface can only be read, because ", obstacle);
  }
  return WriteLease(*impl_);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

} // namespace rowflow
