#include "stall_watch.hpp"

#include "elements.hpp"
#include "glib.hpp"

namespace rowflow::service {
namespace {

/// Whether it has a live stream that has not ended.
bool owes_buffers(GstElement* source) {
  bool owes = false;
  const auto ask = [](GstElement* /*source*/, GstPad* pad, gpointer answer) -> gboolean {
    const Owned<GstQuery, gst_query_unref> query(gst_query_new_latency());
    gboolean is_live = FALSE;
    if (!GST_PAD_IS_EOS(pad) && gst_pad_query(pad, query.get())) {
      gst_query_parse_latency(query.get(), &is_live, nullptr, nullptr);
    }
    *static_cast<bool*>(answer) = is_live != FALSE;
    return !is_live;
  };
  gst_element_foreach_src_pad(source, ask, &owes);
  return owes;
}

} // namespace

void StallWatch::watch(GstElement* pipeline) {
  pipeline_ = pipeline;
  if (limit_.count() == 0) {
    return;
  }
  for (GstElement* element : named_elements(GST_BIN(pipeline))) {
    if (GST_OBJECT_FLAG_IS_SET(element, GST_ELEMENT_FLAG_SOURCE)) {
      Source* source = &sources_.emplace_back(element);
      gst_element_foreach_src_pad(element, watch_pad, source);
      g_signal_connect(element, "pad-added", G_CALLBACK(watch_pad), source);
    }
  }
}

gboolean StallWatch::watch_pad(GstElement* /*element*/, GstPad* pad, gpointer source) {
  const auto note = [](GstPad* /*pad*/, GstPadProbeInfo* /*info*/, gpointer moved) {
    static_cast<Source*>(moved)->has_moved = true;
    return GST_PAD_PROBE_OK;
  };
  const auto buffers =
      static_cast<GstPadProbeType>(GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_BUFFER_LIST);
  gst_pad_add_probe(pad, buffers, note, source, nullptr);
  return TRUE;
}

std::optional<std::string> StallWatch::find_stall() {
  // Starting may take minutes, as while an inference engine is built.
  GstState state = GST_STATE_NULL;
  gst_element_get_state(pipeline_, &state, nullptr, 0);
  const Clock::time_point now = Clock::now();
  for (Source& source : sources_) {
    if (source.has_moved.exchange(false) || state != GST_STATE_PLAYING) {
      source.last_moved = now;
    } else if (now - source.last_moved > limit_ && owes_buffers(source.element)) {
      return std::string(GST_OBJECT_NAME(source.element)) + " has passed on nothing for " +
             std::to_string(limit_.count()) + " s. If it may pause so long, raise --stall-timeout";
    }
  }
  return std::nullopt;
}

} // namespace rowflow::service
