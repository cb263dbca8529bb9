#include "deepstream_meta.hpp"

namespace stand_in::deepstream {
namespace {

constexpr int kBatchType = 4097;
constexpr int kOtherType = 4098;

/// NvDsBatchMeta.
struct BatchMeta {
  void* base[5];
  guint most_frames;
  guint frame_count;
  void* pools[6];
  GList* frames;
  GList* user_metas;
  GRecMutex mutex;
  std::int64_t rest[8];
};
static_assert(offsetof(BatchMeta, frame_count) == 44 && offsetof(BatchMeta, frames) == 96 &&
              offsetof(BatchMeta, mutex) == 112 && sizeof(BatchMeta) == 192);

/// NvDsMeta.
struct Meta {
  GstMeta meta;
  void* data;
  void* user_data;
  int type;
  void* (*copy)(void* data, void* user_data);
  void (*release)(void* data, void* user_data);
  void* for_muxer[2];
};
static_assert(offsetof(Meta, data) == 16 && offsetof(Meta, type) == 32 && sizeof(Meta) == 72);

template <class Item> std::vector<Item*> items_in(const GList* list) {
  std::vector<Item*> items;
  for (; list != nullptr; list = list->next) {
    items.push_back(static_cast<Item*>(list->data));
  }
  return items;
}

BatchMeta* new_batch() {
  auto* batch = new BatchMeta{};
  g_rec_mutex_init(&batch->mutex);
  return batch;
}

void add_frame(BatchMeta& batch, FrameMeta* frame) {
  batch.frames = g_list_append(batch.frames, frame);
  batch.most_frames = ++batch.frame_count;
}

void* copy_batch(void* data, void* /*user_data*/) {
  BatchMeta* batch = new_batch();
  for (const FrameMeta* frame : items_in<FrameMeta>(static_cast<BatchMeta*>(data)->frames)) {
    auto* copy = new FrameMeta(*frame);
    copy->objects = nullptr;
    for (const ObjectMeta* object : objects_in(*frame)) {
      copy->objects = g_list_append(copy->objects, new ObjectMeta(*object));
    }
    add_frame(*batch, copy);
  }
  return batch;
}

void release_batch(void* data, void* /*user_data*/) {
  auto* batch = static_cast<BatchMeta*>(data);
  for (const FrameMeta* frame : items_in<FrameMeta>(batch->frames)) {
    g_list_free_full(frame->objects,
                     [](gpointer object) { delete static_cast<ObjectMeta*>(object); });
    delete frame;
  }
  g_list_free(batch->frames);
  g_rec_mutex_clear(&batch->mutex);
  delete batch;
}

void attach(GstBuffer* buffer, const Meta& like, void* data);

/// A copy is deep. Any other transform, such as a scale, adds nothing and yet reports success.
gboolean transform(GstBuffer* output, GstMeta* meta, GstBuffer* /*input*/, GQuark type,
                   gpointer /*data*/) {
  if (GST_META_TRANSFORM_IS_COPY(type)) {
    const Meta& original = *reinterpret_cast<Meta*>(meta);
    attach(output, original, original.copy(original.data, nullptr));
  }
  return TRUE;
}

const GstMetaInfo* meta_info() {
  static const gchar* tags[] = {"nvdsmeta", nullptr};
  static const GstMetaInfo* const info = gst_meta_register(
      gst_meta_api_type_register("NvDsMetaAPI", tags), "NvDsMeta", sizeof(Meta),
      [](GstMeta*, gpointer, GstBuffer*) -> gboolean { return TRUE; },
      [](GstMeta* meta, GstBuffer*) {
        const Meta& own = *reinterpret_cast<Meta*>(meta);
        own.release(own.data, own.user_data);
      },
      transform);
  return info;
}

void attach(GstBuffer* buffer, const Meta& like, void* data) {
  Meta& added = *reinterpret_cast<Meta*>(gst_buffer_add_meta(buffer, meta_info(), nullptr));
  added = {added.meta, data, nullptr, like.type, like.copy, like.release, {}};
}

} // namespace

void add_batch_meta(GstBuffer* buffer, int frames) {
  BatchMeta* batch = new_batch();
  for (int index = 0; index < frames; ++index) {
    auto* frame = new FrameMeta{};
    frame->pad_index = frame->batch_id = index;
    add_frame(*batch, frame);
  }
  attach(buffer, {{}, nullptr, nullptr, kBatchType, copy_batch, release_batch, {}}, batch);
}

void add_other_meta(GstBuffer* buffer) {
  // Whoever takes its bytes for a batch follows a wild pointer.
  const auto make = [](void*, void*) -> void* { return g_strnfill(sizeof(BatchMeta), '?'); };
  const auto release = [](void* data, void*) { g_free(data); };
  attach(buffer, {{}, nullptr, nullptr, kOtherType, make, release, {}}, make(nullptr, nullptr));
}

ObjectMeta& add_object(FrameMeta& frame, const Box& box) {
  auto* object = new ObjectMeta{};
  object->object_id = G_MAXUINT64; // Untracked.
  object->confidence = 1;
  object->box = object->detector_box = box;
  frame.objects = g_list_append(frame.objects, object);
  ++frame.object_count;
  return *object;
}

int metas_in(GstBuffer* buffer) {
  return static_cast<int>(gst_buffer_get_n_meta(buffer, meta_info()->api));
}

std::vector<FrameMeta*> frames_in(GstBuffer* buffer) {
  gpointer state = nullptr;
  while (const GstMeta* meta = gst_buffer_iterate_meta_filtered(buffer, &state, meta_info()->api)) {
    if (const Meta& own = *reinterpret_cast<const Meta*>(meta); own.type == kBatchType) {
      return items_in<FrameMeta>(static_cast<BatchMeta*>(own.data)->frames);
    }
  }
  return {};
}

std::vector<ObjectMeta*> objects_in(const FrameMeta& frame) {
  return items_in<ObjectMeta>(frame.objects);
}

} // namespace stand_in::deepstream
