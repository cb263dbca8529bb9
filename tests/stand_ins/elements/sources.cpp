// nvarguscamerasrc and nvv4l2decoder, as sources of one colour. Their caps name no colorimetry
// unless downstream's do, and their surfaces have the same enum at every size.

#include "frame.hpp"
#include "pools.hpp"

#include <gst/base/gstpushsrc.h>

namespace stand_in {
namespace {

constexpr int kFramesPerSecond = 30;

GstCaps* fixate_source(GstBaseSrc* /*source*/, GstCaps* caps) {
  caps = gst_caps_make_writable(gst_caps_truncate(caps));
  GstStructure* structure = gst_caps_get_structure(caps, 0);
  gst_structure_fixate_field_nearest_int(structure, "width", 1920);
  gst_structure_fixate_field_nearest_int(structure, "height", 1080);
  gst_structure_fixate_field_nearest_fraction(structure, "framerate", kFramesPerSecond, 1);
  return gst_caps_fixate(caps);
}

template <GType (*pool_type)()> gboolean choose_source_pool(GstBaseSrc* source, GstQuery* query) {
  GstCaps* caps = nullptr;
  gst_query_parse_allocation(query, &caps, nullptr);
  GstVideoInfo info;
  if (!gst_video_info_from_caps(&info, caps)) {
    return FALSE;
  }
  insist_on_pool(query, pool_type(),
                 {setting(source, "color-format"), info.width, info.height,
                  setting(source, "block-linear") != 0, MemoryType::usual});
  return TRUE;
}

GstFlowReturn fill_surface(GstPushSrc* source, GstBuffer* buffer) {
  void* surface = surface_of(buffer);
  const SurfaceShape shape = shape_of(surface);
  write_surface(
      paint(video_info_of(shape.color_format, shape.width, shape.height), setting(source, "color")),
      surface);
  GST_BUFFER_DURATION(buffer) = GST_SECOND / kFramesPerSecond;
  GST_BUFFER_PTS(buffer) = state_of<guint64>(source)++ * GST_BUFFER_DURATION(buffer);
  return GST_FLOW_OK;
}

void init_source_class(gpointer source_class, const char* original) {
  describe(source_class, original, nullptr,
           GST_VIDEO_CAPS_MAKE_WITH_FEATURES("memory:NVMM", "NV12"));
  add_number(source_class, "color", "The picture's colour, as 0xRRGGBB", 0x00FF00);
  add_number(source_class, "color-format", "The enum of its NV12 surfaces", 6);
  add_switch(source_class, "block-linear", "Whether its surfaces are block-linear", true);
  GST_BASE_SRC_CLASS(source_class)->fixate = fixate_source;
  GST_PUSH_SRC_CLASS(source_class)->fill = fill_surface;
}

void init_source(GTypeInstance* source, gpointer /*source_class*/) {
  gst_base_src_set_format(GST_BASE_SRC(source), GST_FORMAT_TIME);
}

void init_camera_class(gpointer camera_class, gpointer /*data*/) {
  init_source_class(camera_class, "nvarguscamerasrc");
  GST_BASE_SRC_CLASS(camera_class)->decide_allocation = choose_source_pool<surface_pool_type>;
}

void init_decoder_class(gpointer decoder_class, gpointer /*data*/) {
  init_source_class(decoder_class, "nvv4l2decoder");
  GST_BASE_SRC_CLASS(decoder_class)->decide_allocation = choose_source_pool<decoder_pool_type>;
}

} // namespace

GType camera_type() {
  static const GType type =
      subclass(GST_TYPE_PUSH_SRC, "StandInCamera", init_camera_class, init_source);
  return type;
}

GType decoder_type() {
  static const GType type =
      subclass(GST_TYPE_PUSH_SRC, "StandInDecoder", init_decoder_class, init_source);
  return type;
}

} // namespace stand_in
