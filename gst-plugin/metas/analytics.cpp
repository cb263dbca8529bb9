#include "metas/analytics.hpp"

#include <rowflow/error.hpp>

#include <dlfcn.h>

#include <string>
#include <string_view>
#include <utility>

namespace rowflow::gst::analytics {
namespace {

/// GstAnalyticsMtd.
struct Entry {
  guint id = 0;
  GstMeta* meta = nullptr;
};

using EntryType = guintptr;
constexpr EntryType kAnyEntry = 0;

/// It is never unloaded, since it has registered types.
class Library {
  void* handle_ = dlopen("libgstanalytics-1.0.so.0", RTLD_NOW | RTLD_LOCAL);

  /// With no handle, this finds a GStreamer that is linked into the program.
  template <class Function> Function* bind(const char* name) const {
    void* address = dlsym(handle_ != nullptr ? handle_ : RTLD_DEFAULT, name);
    if (address == nullptr) {
      throw Error(ErrorCode::unavailable,
                  std::string("a buffer has detections that cannot be read, because "
                              "libgstanalytics-1.0.so.0 does not load or lacks ") +
                      name);
    }
    return reinterpret_cast<Function*>(address);
  }

public:
  EntryType detection = bind<EntryType()>("gst_analytics_od_mtd_get_mtd_type")();
  EntryType classes = bind<EntryType()>("gst_analytics_cls_mtd_get_mtd_type")();
  EntryType track = bind<EntryType()>("gst_analytics_tracking_mtd_get_mtd_type")();

// NOLINTNEXTLINE(bugprone-macro-parentheses): `member` is being declared.
#define ROWFLOW_BIND(member, symbol, ...)                                                          \
  std::add_pointer_t<__VA_ARGS__> member = bind<__VA_ARGS__>(#symbol)
  ROWFLOW_BIND(add_meta, gst_buffer_add_analytics_relation_meta, GstMeta*(GstBuffer*));
  ROWFLOW_BIND(iterate, gst_analytics_relation_meta_iterate,
               gboolean(GstMeta*, gpointer*, EntryType, Entry*));
  ROWFLOW_BIND(type_of, gst_analytics_mtd_get_mtd_type, EntryType(const Entry*));
  ROWFLOW_BIND(relation, gst_analytics_relation_meta_get_relation, int(GstMeta*, guint, guint));
  ROWFLOW_BIND(relate, gst_analytics_relation_meta_set_relation,
               gboolean(GstMeta*, int, guint, guint));

  ROWFLOW_BIND(location, gst_analytics_od_mtd_get_location,
               gboolean(const Entry*, gint*, gint*, gint*, gint*, gfloat*));
  ROWFLOW_BIND(label, gst_analytics_od_mtd_get_obj_type, GQuark(const Entry*));
  ROWFLOW_BIND(add_detection, gst_analytics_relation_meta_add_od_mtd,
               gboolean(GstMeta*, GQuark, gint, gint, gint, gint, gfloat, Entry*));

  ROWFLOW_BIND(class_count, gst_analytics_cls_mtd_get_length, gsize(const Entry*));
  ROWFLOW_BIND(class_level, gst_analytics_cls_mtd_get_level, gfloat(const Entry*, gsize));
  ROWFLOW_BIND(class_name, gst_analytics_cls_mtd_get_quark, GQuark(const Entry*, gsize));
  ROWFLOW_BIND(add_classes, gst_analytics_relation_meta_add_cls_mtd,
               gboolean(GstMeta*, gsize, gfloat*, GQuark*, Entry*));

  ROWFLOW_BIND(track_info, gst_analytics_tracking_mtd_get_info,
               gboolean(const Entry*, guint64*, GstClockTime*, GstClockTime*, gboolean*));
  ROWFLOW_BIND(add_track, gst_analytics_relation_meta_add_tracking_mtd,
               gboolean(GstMeta*, guint64, GstClockTime, Entry*));
  ROWFLOW_BIND(set_last_seen, gst_analytics_tracking_mtd_update_last_seen,
               gboolean(Entry*, GstClockTime));
  ROWFLOW_BIND(set_lost, gst_analytics_tracking_mtd_set_lost, gboolean(Entry*));
#undef ROWFLOW_BIND
};

const Library& library() {
  static const Library loaded;
  return loaded;
}

template <class Visit> void for_each_entry(GstMeta* meta, const Visit& visit) {
  gpointer position = nullptr;
  for (Entry entry; library().iterate(meta, &position, kAnyEntry, &entry) != FALSE;) {
    visit(entry, library().type_of(&entry));
  }
}

Rect location_of(const Entry& detection, gfloat& confidence) {
  Rect box;
  library().location(&detection, &box.x, &box.y, &box.width, &box.height, &confidence);
  return box_around(box.x, box.y, 1.0 * box.x + box.width, 1.0 * box.y + box.height);
}

// Each returns whether `to` took the copy.

bool copy_detection(const Entry& from, GstMeta* to, Entry& copy, const MoveBox& move) {
  gfloat confidence = 0;
  const Rect box = move(location_of(from, confidence)).value_or(Rect{});
  return library().add_detection(to, library().label(&from), box.x, box.y, box.width, box.height,
                                 confidence, &copy) != FALSE;
}

bool copy_classes(const Entry& from, GstMeta* to, Entry& copy) {
  std::vector<gfloat> levels;
  std::vector<GQuark> names;
  for (gsize i = 0; i < library().class_count(&from); ++i) {
    levels.push_back(library().class_level(&from, i));
    names.push_back(library().class_name(&from, i));
  }
  return library().add_classes(to, names.size(), levels.data(), names.data(), &copy) != FALSE;
}

bool copy_track(const Entry& from, GstMeta* to, Entry& copy) {
  guint64 id = 0;
  GstClockTime first_seen = 0;
  GstClockTime last_seen = 0;
  gboolean is_lost = FALSE;
  library().track_info(&from, &id, &first_seen, &last_seen, &is_lost);
  if (library().add_track(to, id, first_seen, &copy) == FALSE) {
    return false;
  }
  library().set_last_seen(&copy, last_seen);
  if (is_lost != FALSE) {
    library().set_lost(&copy);
  }
  return true;
}

} // namespace

bool is_meta(const GstMeta& meta) {
  return std::string_view(g_type_name(meta.info->api)) == "GstAnalyticsRelationMetaAPI";
}

Detection read_boxes(GstMeta* meta, std::vector<Rect>& boxes) {
  const std::size_t before = boxes.size();
  bool is_empty = true;
  for_each_entry(meta, [&](const Entry& entry, EntryType type) {
    is_empty = false;
    if (gfloat confidence = 0; type == library().detection) {
      boxes.push_back(location_of(entry, confidence));
    }
  });
  // A meta with only other entries may be a classifier's.
  return is_empty || boxes.size() > before ? Detection::done : Detection::unknown;
}

void add_moved(GstBuffer* buffer, GstMeta* meta, const MoveBox& move) {
  GstMeta* moved = library().add_meta(buffer);
  std::vector<std::pair<guint, guint>> ids; // In `meta`, and in `moved`.
  bool was_empty = true;
  for_each_entry(meta, [&](const Entry& entry, EntryType type) {
    was_empty = false;
    Entry copy;
    if ((type == library().detection && copy_detection(entry, moved, copy, move)) ||
        (type == library().classes && copy_classes(entry, moved, copy)) ||
        (type == library().track && copy_track(entry, moved, copy))) {
      ids.emplace_back(entry.id, copy.id);
    }
  });
  for (const auto& [from, moved_from] : ids) {
    for (const auto& [to, moved_to] : ids) {
      if (const int relation = library().relation(meta, from, to); relation != 0) {
        library().relate(moved, relation, moved_from, moved_to);
      }
    }
  }
  if (ids.empty() && !was_empty) {
    gst_buffer_remove_meta(buffer, moved); // It would pass for a detector's empty list.
  }
}

} // namespace rowflow::gst::analytics
