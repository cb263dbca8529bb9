#include "element.hpp"

#include <utility>

namespace stand_in {
namespace {

gboolean register_elements(GstPlugin* plugin) {
  // The names are not NVIDIA's, which a board has too, unless a script needs that.
  const bool takes_name = g_getenv("STAND_IN_AS_NVVIDCONV") != nullptr;
  const std::pair<const char*, GType> elements[] = {
      {"standincamera", camera_type()},
      {takes_name ? "nvvidconv" : "standinconverter", converter_type()},
      {"standindecoder", decoder_type()},
      {"standindetector", detector_type()},
      {"standinencoder", encoder_type()},
      {"standinmuxer", muxer_type()}};
  for (const auto& [name, type] : elements) {
    if (!gst_element_register(plugin, name, GST_RANK_NONE, type)) {
      return FALSE;
    }
  }
  return TRUE;
}

} // namespace
} // namespace stand_in

#define PACKAGE "rowflow"
GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, standins,
                  "Stand-ins for NVIDIA's elements, for tests", stand_in::register_elements, "1",
                  GST_LICENSE_UNKNOWN, PACKAGE, "Rowflow's tests")
