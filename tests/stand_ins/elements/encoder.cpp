// nvv4l2h264enc, as a sink. For each frame it emits "encoded", with the surface's enum and a sample
// of its pixels in system memory, whose caps say what that enum means.

#include "frame.hpp"
#include "stand_ins/board.hpp"

#include <gst/base/gstbasesink.h>

namespace stand_in {
namespace {

gboolean set_encoded_caps(GstBaseSink* encoder, GstCaps* caps) {
  return gst_video_info_from_caps(&state_of<GstVideoInfo>(encoder), caps);
}

const char* fault_of(void* surface, const GstVideoInfo& info) {
  if (surface == nullptr || frames_filled(surface) != 1) {
    return "a buffer is not an NvBufSurface of one frame";
  }
  if (memory_of(surface) !=
      (board().is_discrete ? MemoryType::cuda_device : MemoryType::surface_array)) {
    return "a surface has the wrong memory type";
  }
  const SurfaceShape shape = shape_of(surface);
  const GstVideoInfo held = video_info_of(shape.color_format, shape.width, shape.height);
  return held.finfo != info.finfo || held.width < info.width || held.height < info.height
             ? "a surface is not what its caps say"
             : nullptr;
}

GstFlowReturn encode(GstBaseSink* encoder, GstBuffer* buffer) {
  const auto& info = state_of<GstVideoInfo>(encoder);
  void* surface = surface_of(buffer);
  if (const char* fault = fault_of(surface, info)) {
    GST_ELEMENT_ERROR(encoder, STREAM, ENCODE, ("%s", fault), (nullptr));
    return GST_FLOW_ERROR;
  }
  Frame frame = read_surface(surface, info.width, info.height);
  const Owned<GstCaps> caps(gst_video_info_to_caps(&frame.info));
  const Owned<GstSample> sample(gst_sample_new(frame.pixels.get(), caps.get(), nullptr, nullptr));
  g_signal_emit_by_name(encoder, "encoded", shape_of(surface).color_format, sample.get());
  return GST_FLOW_OK;
}

void init_encoder_class(gpointer encoder_class, gpointer /*data*/) {
  describe(encoder_class, "nvv4l2h264enc",
           GST_VIDEO_CAPS_MAKE_WITH_FEATURES("memory:NVMM", "{ I420, NV12, P010_10LE, NV24 }"),
           nullptr);
  g_signal_new("encoded", G_TYPE_FROM_CLASS(encoder_class), G_SIGNAL_RUN_LAST, 0, nullptr, nullptr,
               nullptr, G_TYPE_NONE, 2, G_TYPE_INT, GST_TYPE_SAMPLE);
  GST_BASE_SINK_CLASS(encoder_class)->set_caps = set_encoded_caps;
  GST_BASE_SINK_CLASS(encoder_class)->render = encode;
}

void init_encoder(GTypeInstance* encoder, gpointer /*encoder_class*/) {
  gst_base_sink_set_sync(GST_BASE_SINK(encoder), FALSE);
  gst_base_sink_set_last_sample_enabled(GST_BASE_SINK(encoder), FALSE);
}

} // namespace

GType encoder_type() {
  static const GType type =
      subclass(GST_TYPE_BASE_SINK, "StandInEncoder", init_encoder_class, init_encoder);
  return type;
}

} // namespace stand_in
