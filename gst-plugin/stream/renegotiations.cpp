#include "stream/renegotiations.hpp"

namespace rowflow::gst {
namespace {

constexpr const char* kNoticeName = "rowflow-renegotiated";

bool carries_raw_video(GstPad* pad) {
  const Owned<GstCaps> caps(gst_pad_get_current_caps(pad));
  return caps && gst_structure_has_name(gst_caps_get_structure(caps.get(), 0), "video/x-raw");
}

Owned<GstPad> source_before(GstPad* source) {
  const Owned<GstPad> feeder = source != nullptr ? feeder_of(source) : nullptr;
  return Owned<GstPad>(feeder ? gst_pad_get_peer(feeder.get()) : nullptr);
}

} // namespace

void Renegotiations::watch(GstPad* sink) {
  probes_.clear();
  const Owned<GstPad> peer(gst_pad_get_peer(sink)); // Its queries reach us as they are.
  for (Owned<GstPad> pad = source_before(peer.get()); pad && carries_raw_video(pad.get());
       pad = source_before(pad.get())) {
    probes_.emplace_back(pad.get(), [sink, source = pad.get()](GstQuery* query) {
      if (GST_QUERY_TYPE(query) == GST_QUERY_ALLOCATION) {
        GstStructure* notice = gst_structure_new(kNoticeName, "pad", G_TYPE_POINTER, sink, nullptr);
        gst_pad_push_event(source, gst_event_new_custom(GST_EVENT_CUSTOM_DOWNSTREAM, notice));
      }
    });
  }
}

bool Renegotiations::is_notice_for(GstPad* sink, GstEvent* event) {
  gpointer pad = nullptr;
  return gst_event_has_name(event, kNoticeName) &&
         gst_structure_get(gst_event_get_structure(event), "pad", G_TYPE_POINTER, &pad, nullptr) &&
         pad == sink;
}

} // namespace rowflow::gst
