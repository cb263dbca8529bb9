#include "io/raster.hpp"

#include "common/text.hpp"
#include "image/allocation.hpp"

#include <rowflow/filter.hpp>

#include <algorithm>
#include <climits>
#include <utility>

namespace rowflow::detail::io {
namespace {

constexpr int kAlphaSource = 3;

/// Empty for YUV.
std::vector<int> channel_order(Format format) {
  switch (format) {
  case Format::gray8:
  case Format::gray16:
  case Format::grayf32:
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
    return {};
  }
}

/// Files are gray or RGB of full range. Nothing if the image is so already.
std::optional<Image> converted_for_file(ConstImageView image) {
  validate(image.info);
  if (!cpu_can_touch(image.memory)) {
    fail(ErrorCode::invalid_argument,
         "the image is in device memory; rowflow::copy it to mapped or host memory first");
  }
  if (image.info.packing != Packing::none) {
    fail(ErrorCode::invalid_argument, "the image's samples are packed; unpack them first");
  }
  require_rows(image);
  Format format = image.info.format;
  if (channel_order(format).empty()) {
    format = rowflow::sample_size(format) == 1 ? Format::rgb : Format::rgb48;
  } else if (image.info.range != ColorRange::limited) {
    return std::nullopt;
  }
  image.info.mosaic = Mosaic::none;
  const Device device = Device::open(Backend::reference);
  Filter filter(device, Chain::parse(concat("convert(", to_string(format), ", range=full)")),
                image.info);
  Image converted(device, filter.output_info());
  filter.run(image, converted);
  return converted;
}

} // namespace

ImageInfo frame_for(std::uint64_t width, std::uint64_t height, int channels, bool is_16_bit) {
  if (std::max(width, height) > INT_MAX) {
    fail(ErrorCode::limit_exceeded, "a frame of ", width, 'x', height,
         " is too large; the limit is ", kMaxSide, " pixels a side");
  }
  ImageInfo info{is_16_bit ? Format::rgba64 : Format::rgba, static_cast<std::int32_t>(width),
                 static_cast<std::int32_t>(height)};
  if (channels == 1) {
    info.format = is_16_bit ? Format::gray16 : Format::gray8;
  } else if (channels == 3) {
    info.format = is_16_bit ? Format::rgb48 : Format::rgb;
  }
  validate(info);
  return info;
}

int white_of(const ImageInfo& info) {
  const int room = rowflow::sample_size(info.format) == 1 ? 8 : 16;
  return (1 << (info.bits > 0 ? std::min(info.bits, room) : room)) - 1;
}

void require_rows(const ConstImageView& image) {
  if (image.planes[0].data == nullptr || image.planes[0].pitch < row_bytes(image.info)) {
    fail(ErrorCode::invalid_argument, "the image needs an address, and a pitch of at least ",
         row_bytes(image.info), " bytes");
  }
}

Raster::Raster(const ConstImageView& image)
    : converted_(converted_for_file(image)),
      image_(converted_ ? std::as_const(*converted_).view() : image),
      sources_(channel_order(image_.info.format)),
      sample_bytes_(rowflow::sample_size(image_.info.format)),
      pixel_bytes_(row_bytes({image_.info.format, 1, 1})), image_white_(white_of(image_.info)),
      file_white_(white_of({image_.info.format})) {}

void Raster::require_integers() const {
  if (is_float()) {
    fail(ErrorCode::invalid_argument,
         "the image has floats, which this file type would lose. Save it as .tiff or .npy, or "
         "end the chain with convert(gray16) or convert(gray8).");
  }
}

int Raster::keep_depth() {
  if (image_white_ > UINT8_MAX) {
    file_white_ = image_white_;
  }
  return file_white_;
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
  const bool has_few_bits = image_.info.bits > 0 && !is_float();
  for (int x = 0; x < width(); ++x) {
    for (const int source : sources_) {
      const std::uint8_t* in = sample(x, y, source);
      std::array<std::uint8_t, 2> scaled{};
      if (has_few_bits && source != kAlphaSource) {
        const std::uint32_t stored = is_16_bit() ? in[0] | in[1] << 8 : in[0];
        const std::uint32_t level =
            (std::min(stored, image_white_) * file_white_ + image_white_ / 2) / image_white_;
        scaled = {static_cast<std::uint8_t>(level), static_cast<std::uint8_t>(level >> 8)};
        in = scaled.data();
      }
      out = is_big_endian_ ? std::reverse_copy(in, in + sample_bytes_, out)
                           : std::copy_n(in, sample_bytes_, out);
    }
  }
  return row_;
}

const std::uint8_t* Raster::sample(int x, int y, int source) const {
  return image_.planes[0].row(y) + x * pixel_bytes_ + source * sample_bytes_;
}

} // namespace rowflow::detail::io
