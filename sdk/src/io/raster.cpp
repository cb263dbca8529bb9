#include "io/raster.hpp"

#include "common/text.hpp"
#include "image/allocation.hpp"

#include <algorithm>

namespace rowflow::detail::io {
namespace {

std::vector<int> channel_order(Format format) {
  switch (format) {
  case Format::gray8:
  case Format::gray16:
    return {0};
  case Format::rgb:
  case Format::rgbx:
  case Format::rgb48:
    return {0, 1, 2};
  case Format::bgr:
  case Format::bgrx:
    return {2, 1, 0};
  case Format::rgba:
  case Format::rgba64:
    return {0, 1, 2, 3};
  case Format::bgra:
    return {2, 1, 0, 3};
  default:
    fail(ErrorCode::invalid_argument, "image files hold 8-bit or 16-bit gray or RGB, not ",
         to_string(format), format == Format::grayf32 ? "" : ". The gray operator gives its luma.");
  }
}

} // namespace

ImageInfo frame_for(int width, int height, int channels, bool is_16_bit) {
  ImageInfo info{is_16_bit ? Format::rgba64 : Format::rgba, width, height};
  if (channels == 1) {
    info.format = is_16_bit ? Format::gray16 : Format::gray8;
  } else if (channels == 3) {
    info.format = is_16_bit ? Format::rgb48 : Format::rgb;
  }
  validate(info);
  return info;
}

void require_rows(const ConstImageView& image) {
  if (image.planes[0].data == nullptr || image.planes[0].pitch < row_bytes(image.info)) {
    fail(ErrorCode::invalid_argument, "the image needs an address, and a pitch of at least ",
         row_bytes(image.info), " bytes");
  }
}

Raster::Raster(const ConstImageView& image)
    : image_(image), sources_(channel_order(image.info.format)),
      sample_bytes_(rowflow::sample_size(image.info.format)),
      pixel_bytes_(row_bytes({image.info.format, 1, 1})) {
  validate(image.info);
  if (!cpu_can_touch(image.memory)) {
    fail(ErrorCode::invalid_argument,
         "the image is in device memory; rowflow::copy it to mapped or host memory first");
  }
  require_rows(image);
}

void Raster::drop_alpha() {
  if (channels() != 4) {
    return;
  }
  for (int y = 0; y < height(); ++y) {
    for (int x = 0; x < width(); ++x) {
      const std::uint8_t* alpha = sample(x, y, sources_.back());
      if (alpha[0] != 0xFF || alpha[sample_bytes_ - 1] != 0xFF) {
        fail(ErrorCode::invalid_argument,
             "the image has transparency, which this file type would lose. Save it as .png.");
      }
    }
  }
  sources_.pop_back();
}

void Raster::expand_gray_to_rgb() {
  if (channels() == 1) {
    sources_ = {0, 0, 0};
  }
}

std::vector<std::uint8_t>& Raster::row(int y) {
  row_.resize(sample_bytes_ * channels() * width());
  std::uint8_t* out = row_.data();
  for (int x = 0; x < width(); ++x) {
    for (const int source : sources_) {
      const std::uint8_t* in = sample(x, y, source);
      out = std::reverse_copy(in, in + sample_bytes_, out);
    }
  }
  return row_;
}

const std::uint8_t* Raster::sample(int x, int y, int source) const {
  return image_.planes[0].row(y) + x * pixel_bytes_ + source * sample_bytes_;
}

} // namespace rowflow::detail::io
