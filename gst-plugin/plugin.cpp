#include "common/log.hpp"
#include "element/element.hpp"
#include "metas/statistics_meta.hpp"
#include "mix/element.hpp"

GST_DEBUG_CATEGORY(rowflow_debug);

namespace {

gboolean register_elements(GstPlugin* plugin) {
  GST_DEBUG_CATEGORY_INIT(rowflow_debug, "rowflow", 0, "Fused image operators");
  rowflow::gst::register_statistic_meta();
  return gst_element_register(plugin, "rowflow", GST_RANK_NONE, rowflow::gst::element_type()) &&
         gst_element_register(plugin, "rowflowmix", GST_RANK_NONE,
                              rowflow::gst::mix::element_type());
}

} // namespace

// GStreamer refuses a plugin that claims a newer version than its own, or a licence that it has no
// name for, as 1.16 has none for Apache-2.0.
GST_PLUGIN_DEFINE(1, 16, rowflow, "Chains of image operators, fused into one CUDA kernel",
                  register_elements, PACKAGE_VERSION, GST_LICENSE_UNKNOWN, "Rowflow (Apache-2.0)",
                  "Rowflow")
