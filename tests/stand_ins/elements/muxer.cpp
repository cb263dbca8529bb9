// The new nvstreammux. Frames that follow each other on its one pad stand for those of several
// streams. A batch is a fresh struct in a buffer of no pool, and holds its frames' buffers.

#include "deepstream_meta.hpp"
#include "frame.hpp"
#include "stand_ins/board.hpp"

#include <gst/base/gstbasetransform.h>

#include <utility>

namespace stand_in {
namespace {

using Buffers = std::vector<Owned<GstBuffer>>;

struct Muxing {
  Buffers waiting;
  int batches = 0;
};

struct Batch {
  Buffers frames;
  std::unique_ptr<void, void (*)(void*)> surface;
};

GstCaps* offer_batches(GstBaseTransform* muxer, GstPadDirection direction, GstCaps* caps,
                       GstCaps* filter) {
  Owned<GstCaps> result(gst_caps_copy(caps));
  for (guint i = 0; i < gst_caps_get_size(caps); ++i) {
    GstStructure* structure = gst_caps_get_structure(result.get(), i);
    gst_structure_remove_fields(structure, "colorimetry", "chroma-site", "interlace-mode",
                                "pixel-aspect-ratio", "batch-size", "num-surfaces-per-frame",
                                nullptr);
    if (direction == GST_PAD_SINK) {
      gst_structure_set(structure, "batch-size", G_TYPE_INT, setting(muxer, "batch-size"),
                        "num-surfaces-per-frame", G_TYPE_INT, 1, nullptr);
    }
  }
  return filter != nullptr ? gst_caps_intersect_full(filter, result.get(), GST_CAPS_INTERSECT_FIRST)
                           : result.release();
}

GstBuffer* batch_of(Buffers frames, int batch_size) {
  std::vector<void*> surfaces;
  for (const Owned<GstBuffer>& frame : frames) {
    surfaces.push_back(surface_of(frame.get()));
  }
  auto* batch = new Batch{std::move(frames), {make_batch(surfaces, batch_size), destroy_batch}};
  GstBuffer* buffer = gst_buffer_new_wrapped_full(
      GST_MEMORY_FLAG_READONLY, batch->surface.get(), struct_size(), 0, struct_size(), batch,
      [](gpointer held) { delete static_cast<Batch*>(held); });
  gst_buffer_copy_into(buffer, batch->frames[0].get(), GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  deepstream::add_batch_meta(buffer, static_cast<int>(surfaces.size()));
  return buffer;
}

GstFlowReturn gather(GstBaseTransform* muxer, GstBuffer** output) {
  auto& [waiting, batches] = state_of<Muxing>(muxer);
  if (muxer->queued_buf != nullptr) {
    waiting.emplace_back(std::exchange(muxer->queued_buf, nullptr));
  }
  const int batch_size = setting(muxer, "batch-size");
  if (static_cast<int>(waiting.size()) ==
      (batches < setting(muxer, "lone-batches") ? 1 : batch_size)) {
    *output = batch_of(std::exchange(waiting, {}), batch_size);
    ++batches;
  }
  return GST_FLOW_OK;
}

void init_muxer_class(gpointer muxer_class, gpointer /*data*/) {
  constexpr const char* kCaps =
      GST_VIDEO_CAPS_MAKE_WITH_FEATURES("memory:NVMM", "{ NV12, RGBA, I420 }");
  describe(muxer_class, "nvstreammux", kCaps, kCaps);
  add_number(muxer_class, "batch-size", "The most frames in a batch", 1);
  add_number(muxer_class, "lone-batches", "Batches of one frame before the other streams start", 0);
  GstBaseTransformClass* transform = GST_BASE_TRANSFORM_CLASS(muxer_class);
  transform->transform_caps = offer_batches;
  transform->generate_output = gather;
  transform->propose_allocation = [](GstBaseTransform*, GstQuery*, GstQuery*) -> gboolean {
    return FALSE;
  };
  transform->stop = [](GstBaseTransform* muxer) -> gboolean {
    state_of<Muxing>(muxer) = {};
    return TRUE;
  };
}

} // namespace

GType muxer_type() {
  static const GType type = subclass(GST_TYPE_BASE_TRANSFORM, "StandInMuxer", init_muxer_class);
  return type;
}

} // namespace stand_in
