#include "metas/statistics_meta.hpp"

#include <rowflow/gst/statistic_meta.h>

#include <memory>
#include <new>
#include <vector>

namespace rowflow::gst {
namespace {

constexpr const char* kMetaName = "GstRowflowStatisticMeta";

/// What a meta points into. Its copies on other buffers share it.
struct Contents {
  explicit Contents(Statistic measured) : statistic(std::move(measured)) {
    for (const std::string& field : statistic.fields()) {
      fields.push_back(field.c_str());
    }
    for (int channel = 0; channel < statistic.channels(); ++channel) {
      values.push_back(statistic.values(channel).data());
    }
  }

  Statistic statistic;
  std::vector<const gchar*> fields;
  std::vector<const gdouble*> values;
};

using SharedContents = std::shared_ptr<const Contents>;

struct Meta {
  GstRowflowStatisticMeta shown;
  SharedContents contents;
};

Meta& meta_of(GstMeta* meta) { return *reinterpret_cast<Meta*>(meta); }

/// Returns whether the buffer took it.
bool attach(GstBuffer* buffer, SharedContents contents) {
  const Statistic& statistic = contents->statistic;
  if (auto* earlier = gst_buffer_get_rowflow_statistic_meta(buffer, statistic.name().c_str())) {
    gst_buffer_remove_meta(buffer, &earlier->meta);
  }
  GstMeta* added = gst_buffer_add_meta(buffer, gst_meta_get_info(kMetaName), nullptr);
  if (added == nullptr) {
    return false;
  }
  GstRowflowStatisticMeta& shown = meta_of(added).shown;
  shown.name = statistic.name().c_str();
  shown.operator_name = statistic.operator_name().c_str();
  shown.n_channels = contents->values.size();
  shown.n_values = statistic.values().size();
  shown.fields = contents->fields.empty() ? nullptr : contents->fields.data();
  shown.values = contents->values.data();
  meta_of(added).contents = std::move(contents);
  return true;
}

gboolean init_meta(GstMeta* meta, gpointer /*parameters*/, GstBuffer* /*buffer*/) {
  new (&meta_of(meta).contents) SharedContents();
  return TRUE;
}

void free_meta(GstMeta* meta, GstBuffer* /*buffer*/) { std::destroy_at(&meta_of(meta).contents); }

/// A statistic tells of the frame where it was measured, which nothing downstream makes untrue.
gboolean transform_meta(GstBuffer* to, GstMeta* meta, GstBuffer* /*from*/, GQuark /*type*/,
                        gpointer /*data*/) {
  return attach(to, meta_of(meta).contents);
}

} // namespace

void register_statistic_meta() {
  const gchar* no_tags[] = {nullptr};
  gst_meta_register(gst_meta_api_type_register(GST_ROWFLOW_STATISTIC_META_API_NAME, no_tags),
                    kMetaName, sizeof(Meta), init_meta, free_meta, transform_meta);
}

void attach_statistics(GstBuffer* buffer, const Statistics& statistics) {
  for (const Statistic& statistic : statistics) {
    attach(buffer, std::make_shared<const Contents>(statistic));
  }
}

} // namespace rowflow::gst
