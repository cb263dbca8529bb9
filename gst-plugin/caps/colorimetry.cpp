#include "caps/colorimetry.hpp"

#include "caps/formats.hpp"
#include "caps/memory_kind.hpp"

#include <rowflow/surface.hpp>

namespace rowflow::gst {
namespace {

bool leaves_colors_open(const GstCaps* caps) {
  const GstStructure* structure = gst_caps_get_structure(caps, 0);
  const char* format = gst_structure_get_string(structure, "format");
  return gst_structure_has_field(structure, "colorimetry") == FALSE && format != nullptr &&
         GST_VIDEO_FORMAT_INFO_IS_YUV(
             gst_video_format_get_info(gst_video_format_from_string(format)));
}

Owned<GstCaps> with_colorimetry(const GstCaps* caps, const GstVideoColorimetry& color) {
  Owned<GstCaps> stated(gst_caps_copy(caps));
  set_colorimetry(gst_caps_get_structure(stated.get(), 0), color);
  return stated;
}

/// Another `rowflow` could too, but where there is NVMM its caps name their colours.
bool upstream_could_send_nvmm(GstPad* sink) {
  const Owned<GstCaps> offered(gst_pad_peer_query_caps(sink, nullptr));
  return has_kind(offered.get(), MemoryKind::nvmm);
}

} // namespace

Owned<GstCaps> with_expected_colorimetry(GstCaps* caps, GstPad* sink) {
  if (!NvmmBuffer::is_available() || !leaves_colors_open(caps)) {
    return Owned<GstCaps>(gst_caps_ref(caps));
  }
  if (kind_of(caps) == MemoryKind::nvmm || upstream_could_send_nvmm(sink)) {
    return with_colorimetry(caps, ImageInfo{});
  }
  return with_colorimetry(caps, video_info(caps).colorimetry);
}

bool leave_colors_to_surfaces(const GstCaps* caps) {
  return kind_of(caps) == MemoryKind::nvmm && leaves_colors_open(caps);
}

std::optional<ImageInfo> surface_colors(const GstCaps* caps, GstBuffer* buffer) {
  if (!leave_colors_to_surfaces(caps) || gst_buffer_n_memory(buffer) == 0) {
    return std::nullopt;
  }
  GstMemory* memory = gst_buffer_peek_memory(buffer, 0);
  GstMapInfo map;
  if (memory->size < kShortestSurfaceStruct || !gst_memory_map(memory, &map, GST_MAP_READ)) {
    return std::nullopt;
  }
  const std::optional<ImageInfo> info = NvmmBuffer::info_of(map.data);
  gst_memory_unmap(memory, &map);
  return info;
}

Owned<GstCaps> with_colorimetry(const GstCaps* caps, const ImageInfo& frame) {
  GstVideoColorimetry color{};
  gst_video_colorimetry_from_string(&color, frame.matrix == ColorMatrix::bt709    ? "bt709"
                                            : frame.matrix == ColorMatrix::bt2020 ? "bt2020"
                                                                                  : "bt601");
  if (frame.range == ColorRange::full) {
    color.range = GST_VIDEO_COLOR_RANGE_0_255;
  }
  return with_colorimetry(caps, color);
}

} // namespace rowflow::gst
