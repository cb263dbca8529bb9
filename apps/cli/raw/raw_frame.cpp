#include "raw/raw_frame.hpp"

#include "common/arguments.hpp"

#include <strings.h>

namespace rowflow::cli {
namespace {

bool is_yuv(Format format) {
  return plane_count(format) > 1 || format == Format::yuy2 || format == Format::uyvy;
}

/// As `gst_video_info_from_caps` fills in caps that do not name them.
void assume_yuv_tags(ImageInfo& info, int height) {
  constexpr int kMostStandardDefinitionRows = 576;
  if (height > kMostStandardDefinitionRows) {
    info.matrix = ColorMatrix::bt709;
    info.siting = {0, 0.5F};
  }
}

void take_color_options(ImageInfo& info, const RawArguments& raw) {
  if (!raw.matrix.empty()) {
    info.matrix = raw.matrix == "bt601"   ? ColorMatrix::bt601
                  : raw.matrix == "bt709" ? ColorMatrix::bt709
                                          : ColorMatrix::bt2020;
  }
  if (!raw.range.empty()) {
    info.range = raw.range == "full" ? ColorRange::full : ColorRange::limited;
  }
}

} // namespace

ImageInfo format_from(const std::string& name) {
  const auto is_named = [&](const std::string& known) {
    return strcasecmp(name.c_str(), known.c_str()) == 0;
  };
  for (const Mosaic mosaic : {Mosaic::rggb, Mosaic::bggr, Mosaic::grbg, Mosaic::gbrg}) {
    for (const int bits : {8, 10, 12, 14, 16}) {
      const std::string pattern(to_string(mosaic));
      if (is_named(concat(pattern, bits)) ||
          is_named(bits == 8 ? pattern : concat(pattern, bits, "le"))) {
        ImageInfo info{bits == 8 ? Format::gray8 : Format::gray16};
        info.mosaic = mosaic;
        info.bits = bits % 8 == 0 ? 0 : bits;
        return info;
      }
    }
  }
  try {
    return {parse_format(name)};
  } catch (const Error& error) {
    throw UsageError(concat(error.what(), " A Bayer mosaic is named like rggb or bggr10."));
  }
}

ImageInfo frame_from(const RawArguments& raw) {
  const std::string_view size = raw.size;
  const std::size_t cross = size.find_first_of("xX");
  ImageInfo sides;
  if (cross == std::string_view::npos || !parse_integer(size.substr(0, cross), sides.width) ||
      !parse_integer(size.substr(cross + 1), sides.height)) {
    throw UsageError(concat("--size must be WIDTHxHEIGHT, such as 1920x1080, with sides up to ",
                            kMaxSide, ", not '", size, '\''));
  }
  from_argument(validate, sides);
  return frame_from(raw, sides.width, sides.height);
}

ImageInfo frame_from(const RawArguments& raw, int width, int height) {
  ImageInfo info = format_from(raw.format);
  info.width = width;
  info.height = height;
  if (is_yuv(info.format)) {
    assume_yuv_tags(info, height);
  }
  take_color_options(info, raw);
  return info;
}

ImageInfo tagged_for_output(const RawArguments& raw, ImageInfo input, Format output, int height) {
  if (!is_yuv(input.format) && is_yuv(output)) {
    assume_yuv_tags(input, height);
    take_color_options(input, raw);
  }
  return input;
}

RawLayout::Padding padding_from(const RawArguments& raw) {
  return raw.padding == "gstreamer" ? RawLayout::Padding::gstreamer : RawLayout::Padding::none;
}

} // namespace rowflow::cli
