#include "caps/conversion.hpp"

#include "caps/formats.hpp"
#include "common/handles.hpp"

#include <algorithm>
#include <cstdlib>
#include <string>
#include <tuple>

namespace rowflow::gst {
namespace {

bool has_flag(Format format, GstVideoFormatFlags flag) {
  return has_caps(format) && (format_info(format)->flags & flag) != 0;
}

bool is_yuv(Format format) { return has_flag(format, GST_VIDEO_FORMAT_FLAG_YUV); }
bool has_alpha(Format format) { return has_flag(format, GST_VIDEO_FORMAT_FLAG_ALPHA); }
bool is_deep_yuv(Format format) { return is_yuv(format) && sample_size(format) > 1; }

Chain convert(Format format, const std::string& matrix, const std::string& range) {
  return Chain::parse("convert(" + std::string(to_string(format)) + ", matrix=" + matrix +
                      ", range=" + range + ")");
}

/// Null if `convert` has no such matrix.
const char* matrix_name(GstVideoColorMatrix matrix) {
  switch (matrix) {
  case GST_VIDEO_COLOR_MATRIX_UNKNOWN:
    return "auto";
  case GST_VIDEO_COLOR_MATRIX_BT601:
    return "bt601";
  case GST_VIDEO_COLOR_MATRIX_BT709:
    return "bt709";
  case GST_VIDEO_COLOR_MATRIX_BT2020:
    return "bt2020";
  default:
    return nullptr;
  }
}

} // namespace

std::vector<Format> nearest_formats(Format own) {
  const auto distance = [own](Format format) {
    return std::tuple(
        format != own, is_gray(format) && !is_gray(own), has_alpha(own) && !has_alpha(format),
        is_deep_yuv(format) && !is_deep_yuv(own), std::abs(sample_size(format) - sample_size(own)),
        is_gray(format) != is_gray(own) || is_yuv(format) != is_yuv(own));
  };
  std::vector<Format> formats = formats_with_caps();
  std::stable_sort(formats.begin(), formats.end(),
                   [&](Format a, Format b) { return distance(a) < distance(b); });
  return formats;
}

Chain conversion_to(Format format, const ImageInfo& result, const GstVideoInfo& source) {
  // With no matrix to keep, take the one that a reader who ignores the caps would assume.
  const bool is_new_hd = is_yuv(format) && !is_yuv(result.format) &&
                         !GST_VIDEO_INFO_IS_YUV(&source) && result.matrix == ColorMatrix::bt601 &&
                         result.height > kMostStandardDefinitionRows;
  return convert(format, is_new_hd ? "bt709" : "auto", "auto");
}

std::optional<Chain> conversion_to(Format format, const char* colorimetry) {
  GstVideoColorimetry color{};
  if (colorimetry == nullptr || gst_video_colorimetry_from_string(&color, colorimetry) == FALSE) {
    return std::nullopt;
  }
  const char* matrix = matrix_name(color.matrix);
  if (matrix == nullptr && is_yuv(format)) {
    return std::nullopt;
  }
  return convert(format, matrix != nullptr ? matrix : "auto",
                 color.range == GST_VIDEO_COLOR_RANGE_0_255    ? "full"
                 : color.range == GST_VIDEO_COLOR_RANGE_16_235 ? "limited"
                                                               : "auto");
}

std::vector<std::string> plainer_colorimetries(const ImageInfo& frame, const GstVideoInfo& source) {
  std::vector<std::string> names;
  for (const ColorRange range : {frame.range, ColorRange::limited}) {
    for (const ColorMatrix matrix : {frame.matrix, ColorMatrix::bt601}) {
      const GstVideoColorimetry color =
          colorimetry({frame.format, frame.width, frame.height, matrix, range}, source);
      names.emplace_back(Owned<gchar>(gst_video_colorimetry_to_string(&color)).get());
    }
  }
  return names;
}

} // namespace rowflow::gst
