// nvinfer. It fails without the muxer's meta, and writes to that meta whoever else holds the
// buffer.

#include "deepstream_meta.hpp"
#include "element.hpp"

#include <gst/base/gstbasetransform.h>

namespace stand_in {
namespace {

GstFlowReturn detect(GstBaseTransform* detector, GstBuffer* buffer) {
  const std::vector<deepstream::FrameMeta*> frames = deepstream::frames_in(buffer);
  if (frames.empty()) {
    GST_ELEMENT_ERROR(detector, STREAM, FAILED, ("a buffer has no NvDsBatchMeta"), (nullptr));
    return GST_FLOW_ERROR;
  }
  const auto side = [&](const char* name) { return static_cast<float>(setting(detector, name)); };
  const deepstream::Box box{side("left"), side("top"), side("width"), side("height")};
  for (deepstream::FrameMeta* frame : frames) {
    frame->is_inference_done = TRUE;
    if (box.width > 0) {
      deepstream::add_object(*frame, box);
    }
  }
  return GST_FLOW_OK;
}

void init_detector_class(gpointer detector_class, gpointer /*data*/) {
  constexpr const char* kCaps = "video/x-raw(memory:NVMM), format={ NV12, RGBA }";
  describe(detector_class, "nvinfer", kCaps, kCaps);
  for (const char* name : {"left", "top", "width", "height"}) {
    add_number(detector_class, name, "Of the object in each frame. With no width there is none", 0);
  }
  GST_BASE_TRANSFORM_CLASS(detector_class)->passthrough_on_same_caps = TRUE;
  GST_BASE_TRANSFORM_CLASS(detector_class)->transform_ip = detect;
}

} // namespace

GType detector_type() {
  static const GType type =
      subclass(GST_TYPE_BASE_TRANSFORM, "StandInDetector", init_detector_class);
  return type;
}

} // namespace stand_in
