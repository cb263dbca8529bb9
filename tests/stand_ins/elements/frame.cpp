#include "frame.hpp"

#include "stand_ins/board.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace stand_in {
namespace {

/// The values for BT.601, BT.601 in full range, BT.709, BT.709 in full range and BT.2020, or 0.
struct ColorFormats {
  GstVideoFormat format;
  int values[5];
};

constexpr ColorFormats kColorFormats[] = {
    {GST_VIDEO_FORMAT_GRAY8, {1, 88}},
    {GST_VIDEO_FORMAT_I420, {2, 4, 31, 32, 35}},
    {GST_VIDEO_FORMAT_NV12, {6, 7, 33, 34, 36}},
    {GST_VIDEO_FORMAT_UYVY, {10, 11, 89, 90, 91}},
    {GST_VIDEO_FORMAT_YUY2, {14, 15}},
    {GST_VIDEO_FORMAT_Y444, {18, 71, 72, 73, 74}},
    {GST_VIDEO_FORMAT_RGBA, {19}},
    {GST_VIDEO_FORMAT_BGRx, {24}},
    {GST_VIDEO_FORMAT_P010_10LE, {29, 37, 38, 39, 40}},
    {GST_VIDEO_FORMAT_Y42B, {46}},
    {GST_VIDEO_FORMAT_NV16, {50, 54, 56, 58, 94}},
    {GST_VIDEO_FORMAT_NV24, {52, 55, 57, 59, 104}},
};

Frame new_frame(const GstVideoInfo& info) {
  Frame frame{info, Owned<GstBuffer>(gst_buffer_new_allocate(nullptr, info.size, nullptr))};
  gst_buffer_memset(frame.pixels.get(), 0, 0, info.size);
  return frame;
}

/// Takes no notice of a GstVideoMeta, as NVIDIA's elements take none.
class MappedFrame {
public:
  MappedFrame(const Frame& frame, GstMapFlags access) {
    video.info = frame.info;
    video.buffer = frame.pixels.get();
    expect(gst_buffer_map(video.buffer, video.map, access) && video.map[0].size >= frame.info.size,
           "a buffer holds a frame with the default strides");
    for (guint plane = 0; plane < GST_VIDEO_FRAME_N_PLANES(&video); ++plane) {
      video.data[plane] = video.map[0].data + frame.info.offset[plane];
    }
  }
  MappedFrame(const MappedFrame&) = delete;
  MappedFrame& operator=(const MappedFrame&) = delete;
  ~MappedFrame() { gst_buffer_unmap(video.buffer, video.map); }

  [[nodiscard]] std::uint8_t* row(int plane, int y) const {
    return static_cast<std::uint8_t*>(video.data[plane]) + y * video.info.stride[plane];
  }

  GstVideoFrame video{};
};

// In these formats, plane N has the size of component N.
int rows_of(const GstVideoInfo& info, int plane) {
  return GST_VIDEO_INFO_COMP_HEIGHT(&info, plane);
}
std::size_t row_bytes_of(const GstVideoInfo& info, int plane) {
  return GST_VIDEO_INFO_COMP_WIDTH(&info, plane) * GST_VIDEO_INFO_COMP_PSTRIDE(&info, plane);
}

} // namespace

int plain_color_format(GstVideoFormat format) {
  // NVIDIA's elements have no planar 10-bit surface.
  format = format == GST_VIDEO_FORMAT_I420_10LE ? GST_VIDEO_FORMAT_P010_10LE : format;
  for (const ColorFormats& entry : kColorFormats) {
    if (entry.format == format) {
      return entry.values[0];
    }
  }
  return 0;
}

GstVideoInfo video_info_of(int color_format, int width, int height) {
  GstVideoInfo info;
  gst_video_info_init(&info);
  for (const ColorFormats& entry : kColorFormats) {
    const auto variant = std::find(entry.values, entry.values + 5, color_format) - entry.values;
    if (variant == 5) {
      continue;
    }
    gst_video_info_set_format(&info, entry.format, width, height);
    if (!GST_VIDEO_INFO_IS_RGB(&info)) {
      gst_video_colorimetry_from_string(&info.colorimetry, variant < 2   ? "bt601"
                                                           : variant < 4 ? "bt709"
                                                                         : "bt2020");
      info.colorimetry.range =
          variant % 2 == 1 ? GST_VIDEO_COLOR_RANGE_0_255 : GST_VIDEO_COLOR_RANGE_16_235;
    }
    return info;
  }
  g_error("no NVIDIA element takes colour format %d", color_format);
}

void* surface_of(GstBuffer* buffer) {
  GstMapInfo map;
  if (!gst_buffer_map(buffer, &map, GST_MAP_READ)) {
    return nullptr;
  }
  gst_buffer_unmap(buffer, &map);
  return map.size == struct_size() ? map.data : nullptr;
}

Frame read_surface(void* surface, int width, int height) {
  const SurfaceShape shape = shape_of(surface);
  const GstVideoInfo whole = video_info_of(shape.color_format, shape.width, shape.height);
  Frame frame = new_frame(video_info_of(shape.color_format, width, height));
  const MappedFrame mapped(frame, GST_MAP_WRITE);
  for (int plane = 0; plane < plane_count(surface); ++plane) {
    const std::vector<std::uint8_t> bytes = read_plane(surface, plane);
    for (int y = 0; y < rows_of(frame.info, plane); ++y) {
      std::memcpy(mapped.row(plane, y), &bytes.at(y * row_bytes_of(whole, plane)),
                  row_bytes_of(frame.info, plane));
    }
  }
  return frame;
}

void write_surface(const Frame& frame, void* surface) {
  const MappedFrame mapped(frame, GST_MAP_READ);
  for (int plane = 0; plane < plane_count(surface); ++plane) {
    std::vector<std::uint8_t> bytes;
    bytes.reserve(rows_of(frame.info, plane) * row_bytes_of(frame.info, plane));
    for (int y = 0; y < rows_of(frame.info, plane); ++y) {
      bytes.insert(bytes.end(), mapped.row(plane, y),
                   mapped.row(plane, y) + row_bytes_of(frame.info, plane));
    }
    write_plane(surface, plane, bytes.data());
  }
}

Frame convert(const Frame& frame, const GstVideoInfo& info) {
  if (gst_video_info_is_equal(&frame.info, &info)) {
    return {info, Owned<GstBuffer>(gst_buffer_ref(frame.pixels.get()))};
  }
  // Between YUV of one matrix, GStreamer would leave the range as it is.
  if (GST_VIDEO_INFO_IS_YUV(&frame.info) && GST_VIDEO_INFO_IS_YUV(&info) &&
      frame.info.colorimetry.range != info.colorimetry.range) {
    GstVideoInfo rgb;
    gst_video_info_set_format(&rgb, GST_VIDEO_FORMAT_ARGB64, info.width, info.height);
    return convert(convert(frame, rgb), info);
  }
  Frame result = new_frame(info);
  MappedFrame from(frame, GST_MAP_READ);
  MappedFrame to(result, GST_MAP_WRITE);
  const std::unique_ptr<GstVideoConverter, decltype(&gst_video_converter_free)> converter(
      gst_video_converter_new(&from.video.info, &to.video.info,
                              gst_structure_new("options", GST_VIDEO_CONVERTER_OPT_DITHER_METHOD,
                                                GST_TYPE_VIDEO_DITHER_METHOD, GST_VIDEO_DITHER_NONE,
                                                nullptr)),
      gst_video_converter_free);
  gst_video_converter_frame(converter.get(), &from.video, &to.video);
  return result;
}

Frame paint(const GstVideoInfo& info, int rgb) {
  double kr = 0;
  double kb = 0;
  gst_video_color_matrix_get_Kr_Kb(info.colorimetry.matrix, &kr, &kb);
  int offsets[GST_VIDEO_MAX_COMPONENTS];
  int scales[GST_VIDEO_MAX_COMPONENTS];
  gst_video_color_range_offsets(info.colorimetry.range, info.finfo, offsets, scales);
  const auto channel = [&](int shift) { return (rgb >> shift & 0xFF) / 255.0; };
  const double luma = kr * channel(16) + (1 - kr - kb) * channel(8) + kb * channel(0);
  const double yuv[] = {luma, (channel(0) - luma) / (2 - 2 * kb),
                        (channel(16) - luma) / (2 - 2 * kr)};

  Frame frame = new_frame(info);
  const MappedFrame mapped(frame, GST_MAP_WRITE);
  for (int i = 0; i < 3; ++i) {
    const int plane = GST_VIDEO_INFO_COMP_PLANE(&info, i);
    std::uint8_t* first = mapped.row(plane, 0) + GST_VIDEO_INFO_COMP_POFFSET(&info, i);
    for (int x = 0; x < GST_VIDEO_INFO_COMP_WIDTH(&info, i); ++x) {
      first[x * GST_VIDEO_INFO_COMP_PSTRIDE(&info, i)] =
          std::clamp(std::lround(offsets[i] + scales[i] * yuv[i]), 0L, 255L);
    }
    for (int y = 1; y < rows_of(info, plane); ++y) {
      std::memcpy(mapped.row(plane, y), mapped.row(plane, 0), info.stride[plane]);
    }
  }
  return frame;
}

} // namespace stand_in
