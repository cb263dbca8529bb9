#pragma once

// DeepStream's meta, with the sizes and offsets of its headers. It is written apart from the
// element's reader, so that a mistake in either shows.

#include <gst/gst.h>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace stand_in::deepstream {

struct Box {
  float left;
  float top;
  float width;
  float height;
};

/// NvDsObjectMeta.
struct ObjectMeta {
  void* base[5];
  ObjectMeta* parent;
  int component_id;
  int class_id;
  std::uint64_t object_id;
  Box detector_box;
  Box tracker_box; ///< All 0 unless a tracker has run.
  float confidence;
  float tracker_confidence;
  Box box;
  std::uint8_t rest[432]; ///< Its layout differs between releases.
};
static_assert(offsetof(ObjectMeta, class_id) == 52 && offsetof(ObjectMeta, detector_box) == 64 &&
              offsetof(ObjectMeta, box) == 104 && sizeof(ObjectMeta) == 552);

/// NvDsFrameMeta.
struct FrameMeta {
  void* base[5];
  guint pad_index;
  guint batch_id;
  std::uint8_t about_source[48];
  guint object_count;
  gboolean is_inference_done;
  GList* objects;
  std::uint8_t rest[120];
};
static_assert(offsetof(FrameMeta, pad_index) == 40 &&
              offsetof(FrameMeta, is_inference_done) == 100 &&
              offsetof(FrameMeta, objects) == 104 && sizeof(FrameMeta) == 232);

/// As a muxer does.
void add_batch_meta(GstBuffer* buffer, int frames);
/// As a decoder does: a meta of the same API and tag, whose data is no batch.
void add_other_meta(GstBuffer* buffer);
/// As a detector does.
ObjectMeta& add_object(FrameMeta& frame, const Box& box);

/// Of either kind.
int metas_in(GstBuffer* buffer);
/// None if the buffer has no batch meta.
std::vector<FrameMeta*> frames_in(GstBuffer* buffer);
std::vector<ObjectMeta*> objects_in(const FrameMeta& frame);

} // namespace stand_in::deepstream
