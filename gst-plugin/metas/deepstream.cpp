#include "metas/deepstream.hpp"

#include <cstddef>
#include <memory>

namespace rowflow::gst::deepstream {
namespace {

// Only the beginnings of NVIDIA's structs, which every release shares.

/// NvDsMeta.
struct Carrier {
  static constexpr gint kBatch = 4097;

  GstMeta meta;
  gpointer data;
  gpointer user_data;
  gint type;
};
static_assert(offsetof(Carrier, data) == 16 && offsetof(Carrier, type) == 32);

/// NvDsBatchMeta.
struct Batch {
  std::byte before_frames[96];
  GList* frames;
  GList* user_metas;
  GRecMutex mutex;
};
static_assert(offsetof(Batch, mutex) == 112);

/// NvDsFrameMeta.
struct Frame {
  std::byte before_inference[100];
  gboolean is_inferred;
  GList* objects;
};
static_assert(offsetof(Frame, objects) == 104);

struct Bounds {
  float left;
  float top;
  float width;
  float height;

  [[nodiscard]] Rect box() const {
    return box_around(left, top, double{left} + width, double{top} + height);
  }
};

/// NvDsObjectMeta.
struct Object {
  std::byte before_boxes[64];
  Bounds detected;
  Bounds tracked; ///< All 0 with no tracker.
  float confidence;
  float tracker_confidence;
  Bounds shown;
};
static_assert(offsetof(Object, confidence) == 96 && offsetof(Object, shown) == 104);

template <class Item, class Visit> void for_each_in(const GList* list, const Visit& visit) {
  for (; list != nullptr; list = list->next) {
    visit(*static_cast<Item*>(list->data));
  }
}

template <class Visit> void for_each_frame(GstMeta* meta, const Visit& visit) {
  const auto& carrier = *reinterpret_cast<const Carrier*>(meta);
  if (meta->info->size < sizeof(Carrier) || carrier.type != Carrier::kBatch ||
      carrier.data == nullptr) {
    return;
  }
  auto& batch = *static_cast<Batch*>(carrier.data);
  g_rec_mutex_lock(&batch.mutex);
  const std::unique_ptr<GRecMutex, void (*)(GRecMutex*)> lock(&batch.mutex, g_rec_mutex_unlock);
  for_each_in<Frame>(batch.frames, visit);
}

} // namespace

bool is_meta(const GstMeta& meta) {
  static const GQuark tag = g_quark_from_static_string("nvdsmeta");
  return gst_meta_api_type_has_tag(meta.info->api, tag) != FALSE;
}

Detection read_boxes(GstMeta* meta, std::vector<Rect>& boxes) {
  Detection found = Detection::unknown;
  for_each_frame(meta, [&](const Frame& frame) {
    const bool is_done = frame.is_inferred != FALSE || frame.objects != nullptr;
    found = is_done ? Detection::done : Detection::skipped;
    for_each_in<Object>(frame.objects,
                        [&](const Object& object) { boxes.push_back(object.shown.box()); });
  });
  return found;
}

void move_boxes(GstMeta* meta, const MoveBox& move) {
  for_each_frame(meta, [&](const Frame& frame) {
    for_each_in<Object>(frame.objects, [&](Object& object) {
      for (Bounds* bounds : {&object.detected, &object.tracked, &object.shown}) {
        if (bounds->width > 0 && bounds->height > 0) {
          const Rect box = move(bounds->box()).value_or(Rect{});
          *bounds = {static_cast<float>(box.x), static_cast<float>(box.y),
                     static_cast<float>(box.width), static_cast<float>(box.height)};
        }
      }
    });
  });
}

} // namespace rowflow::gst::deepstream
