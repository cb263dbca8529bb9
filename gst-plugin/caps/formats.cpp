#include "caps/formats.hpp"

#include "common/handles.hpp"

#include <rowflow/error.hpp>

namespace rowflow::gst {
namespace {

struct NamedFormat {
  Format format;
  const char* name;
};

// Names rather than enumerators, because RGBA64_LE is newer than the oldest GStreamer we build on.
constexpr NamedFormat kCapsNames[] = {
    {Format::i420, "I420"},        {Format::nv12, "NV12"},      {Format::nv21, "NV21"},
    {Format::yv12, "YV12"},        {Format::yuy2, "YUY2"},      {Format::uyvy, "UYVY"},
    {Format::y42b, "Y42B"},        {Format::y444, "Y444"},      {Format::bgrx, "BGRx"},
    {Format::rgbx, "RGBx"},        {Format::bgra, "BGRA"},      {Format::rgba, "RGBA"},
    {Format::rgb, "RGB"},          {Format::bgr, "BGR"},        {Format::nv16, "NV16"},
    {Format::nv24, "NV24"},        {Format::p010, "P010_10LE"}, {Format::i420_10le, "I420_10LE"},
    {Format::rgba64, "RGBA64_LE"}, {Format::gray8, "GRAY8"},    {Format::gray16, "GRAY16_LE"},
};

ColorMatrix sdk_matrix(GstVideoColorMatrix matrix) {
  switch (matrix) {
  case GST_VIDEO_COLOR_MATRIX_BT709:
  case GST_VIDEO_COLOR_MATRIX_SMPTE240M:
    return ColorMatrix::bt709;
  case GST_VIDEO_COLOR_MATRIX_BT2020:
    return ColorMatrix::bt2020;
  default:
    return ColorMatrix::bt601;
  }
}

GstVideoColorMatrix video_matrix(ColorMatrix matrix) {
  switch (matrix) {
  case ColorMatrix::bt709:
    return GST_VIDEO_COLOR_MATRIX_BT709;
  case ColorMatrix::bt2020:
    return GST_VIDEO_COLOR_MATRIX_BT2020;
  default:
    return GST_VIDEO_COLOR_MATRIX_BT601;
  }
}

ColorRange sdk_range(GstVideoColorRange range) {
  switch (range) {
  case GST_VIDEO_COLOR_RANGE_0_255:
    return ColorRange::full;
  case GST_VIDEO_COLOR_RANGE_16_235:
    return ColorRange::limited;
  default:
    return ColorRange::standard;
  }
}

} // namespace

const std::vector<Format>& formats_with_caps() {
  static const std::vector<Format> formats = [] {
    std::vector<Format> known;
    for (const NamedFormat& entry : kCapsNames) {
      if (has_caps(entry.format)) {
        known.push_back(entry.format);
      }
    }
    return known;
  }();
  return formats;
}

GstVideoFormat video_format(Format format) {
  for (const NamedFormat& entry : kCapsNames) {
    if (entry.format == format) {
      return gst_video_format_from_string(entry.name);
    }
  }
  return GST_VIDEO_FORMAT_UNKNOWN;
}

const char* caps_name(Format format) { return gst_video_format_to_string(video_format(format)); }

bool allows_format(const GstStructure* structure, const char* name) {
  const GValue* formats = gst_structure_get_value(structure, "format");
  GValue wanted = G_VALUE_INIT;
  g_value_set_static_string(g_value_init(&wanted, G_TYPE_STRING), name);
  return formats != nullptr && gst_value_intersect(nullptr, formats, &wanted) != FALSE;
}

bool allows_format(const GstStructure* structure, Format format) {
  return has_caps(format) && allows_format(structure, caps_name(format));
}

std::vector<std::string> strings_in(const GstStructure* structure, const char* field) {
  const GValue* value = gst_structure_get_value(structure, field);
  const bool is_list = value != nullptr && GST_VALUE_HOLDS_LIST(value);
  std::vector<std::string> strings;
  for (guint i = 0; value != nullptr && i < (is_list ? gst_value_list_get_size(value) : 1); ++i) {
    const GValue* entry = is_list ? gst_value_list_get_value(value, i) : value;
    if (G_VALUE_HOLDS_STRING(entry) && g_value_get_string(entry) != nullptr) {
      strings.emplace_back(g_value_get_string(entry));
    }
  }
  return strings;
}

void set_formats(GstStructure* structure, const std::vector<const char*>& names) {
  if (names.size() == 1) {
    gst_structure_set(structure, "format", G_TYPE_STRING, names.front(), nullptr);
    return;
  }
  GValue list = G_VALUE_INIT;
  g_value_init(&list, GST_TYPE_LIST);
  for (const char* name : names) {
    GValue entry = G_VALUE_INIT;
    g_value_set_string(g_value_init(&entry, G_TYPE_STRING), name);
    gst_value_list_append_and_take_value(&list, &entry);
  }
  gst_structure_take_value(structure, "format", &list);
}

void set_size(GstStructure* structure, const ImageInfo& info) {
  gst_structure_set(structure, "width", G_TYPE_INT, info.width, "height", G_TYPE_INT, info.height,
                    nullptr);
}

void allow_any_size(GstStructure* structure) {
  gst_structure_set(structure, "width", GST_TYPE_INT_RANGE, 1, kMaxSide, "height",
                    GST_TYPE_INT_RANGE, 1, kMaxSide, nullptr);
}

void set_colorimetry(GstStructure* structure, const GstVideoColorimetry& color) {
  const Owned<gchar> name(gst_video_colorimetry_to_string(&color));
  gst_structure_set(structure, "colorimetry", G_TYPE_STRING, name.get(), nullptr);
}

void forget_color(GstStructure* structure) {
  gst_structure_remove_fields(structure, "colorimetry", "chroma-site", nullptr);
}

GstVideoInfo video_info(const GstCaps* caps) {
  GstVideoInfo info;
  if (!gst_caps_is_fixed(caps) || !gst_video_info_from_caps(&info, caps)) {
    const Owned<gchar> text(gst_caps_to_string(caps));
    throw Error(ErrorCode::invalid_argument,
                std::string("these caps do not describe a video frame: ") + text.get());
  }
  return info;
}

ImageInfo image_info(const GstVideoInfo& video) {
  ImageInfo image{parse_format(GST_VIDEO_INFO_NAME(&video)), video.width, video.height,
                  sdk_matrix(video.colorimetry.matrix), sdk_range(video.colorimetry.range)};
  if (video.par_n > 0 && video.par_d > 0) { // Some sources say 0/1 for an aspect that is unknown.
    image.aspect = {video.par_n, video.par_d};
  }
  return image;
}

bool is_limited(const ImageInfo& frame) {
  return frame.range == ColorRange::standard
             ? GST_VIDEO_FORMAT_INFO_IS_YUV(format_info(frame.format))
             : frame.range == ColorRange::limited;
}

GstVideoColorimetry colorimetry(const ImageInfo& result, const GstVideoInfo& source) {
  GstVideoColorimetry color = source.colorimetry;
  color.range = is_limited(result) ? GST_VIDEO_COLOR_RANGE_16_235 : GST_VIDEO_COLOR_RANGE_0_255;

  if (GST_VIDEO_FORMAT_INFO_IS_RGB(format_info(result.format))) {
    color.matrix = GST_VIDEO_COLOR_MATRIX_RGB;
  } else if (!GST_VIDEO_INFO_IS_YUV(&source) || result.matrix != sdk_matrix(color.matrix)) {
    color.matrix = video_matrix(result.matrix);
  }
  return color;
}

} // namespace rowflow::gst
