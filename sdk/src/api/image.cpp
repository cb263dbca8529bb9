#include "backends/engine.hpp"
#include "common/access.hpp"
#include "common/edge.hpp"
#include "common/text.hpp"
#include "image/views.hpp"

#include <rowflow/image.hpp>

namespace rowflow {

struct Image::Impl {
  Buffer buffer;
  ImageView view;
};

Image::Image(const Device& device, const ImageInfo& info, Memory memory) try {
  validate(info);
  Buffer buffer(device, detail::storage_bytes(info), memory);
  const ImageView view = detail::lay_out(info, buffer.memory(), buffer.data());
  impl_ = std::make_unique<Impl>(Impl{std::move(buffer), view});
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Image::Image(Image&& other) noexcept = default;
Image& Image::operator=(Image&& other) noexcept = default;
Image::~Image() = default;

const ImageInfo& Image::info() const { return impl_->view.info; }
ImageView Image::view() { return impl_->view; }
ConstImageView Image::view() const { return impl_->view; }

void copy(const Device& device, const ConstImageView& from, const ImageView& to) try {
  validate(from.info);
  detail::check_view(from, from.info, "source");
  detail::check_writable_view(to, from.info, "destination");
  if (detail::same_pixels(from, to)) {
    return;
  }
  if (detail::overlap(from, to)) {
    detail::fail(ErrorCode::invalid_argument, "the source and the destination of a copy overlap");
  }
  detail::Access::engine(device)->copy(from, to);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

} // namespace rowflow
