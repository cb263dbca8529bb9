#include "element/shared.hpp"

#include "common/log.hpp"
#include "metas/statistics_meta.hpp"
#include "stream/bus.hpp"

#include <gst/base/gstaggregator.h>
#include <gst/base/gstbasetransform.h>

#include <utility>

namespace rowflow::gst {
namespace {

GQuark state_key() {
  static const GQuark key = g_quark_from_static_string("rowflow-state");
  return key;
}

GstElementClass* base_class_of(GstElement* element) {
  return GST_ELEMENT_CLASS(g_type_class_peek(GST_IS_AGGREGATOR(element) ? GST_TYPE_AGGREGATOR
                                                                        : GST_TYPE_BASE_TRANSFORM));
}

void set_context(GstElement* element, GstContext* context) {
  SharedState& shared = shared_state(element);
  shared.cuda_context.offer(element, context, shared.device_id);
  base_class_of(element)->set_context(element, context);
}

/// Those that come with each frame are left out while too many are unread.
gboolean post_message(GstElement* element, GstMessage* posted) noexcept {
  Owned<GstMessage> message(posted);
  const bool recurs = posted->type == GST_MESSAGE_ELEMENT || posted->type == GST_MESSAGE_QOS;
  if (!recurs || shared_state(element).unread.admit(posted)) {
    return base_class_of(element)->post_message(element, message.release());
  }
  if (shared_state(element).counters.add(&Stats::unposted) == 1) {
    post_bus_unread(element, UnreadMessages::kMostMebibytes);
  }
  return FALSE;
}

} // namespace

void attach(GstElement* element, SharedState& state) {
  g_object_set_qdata(G_OBJECT(element), state_key(), &state);
}

SharedState& shared_state(gpointer element) {
  return *static_cast<SharedState*>(g_object_get_qdata(G_OBJECT(element), state_key()));
}

void install_shared_calls(GstElementClass* element_class) {
  element_class->set_context = set_context;
  element_class->post_message = post_message;
}

void add_pad_template(GstElementClass* element_class, const char* name, GstPadDirection direction,
                      GstPadPresence presence, Owned<GstCaps> caps, GType pad_type) {
  gst_element_class_add_pad_template(
      element_class,
      gst_pad_template_new_with_gtype(name, direction, presence, caps.get(), pad_type));
  // The template keeps them until the process ends, which the leak tracer should not report.
  GST_MINI_OBJECT_FLAG_SET(caps.get(), GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
}

MemoryKinds kinds_on_offer(const Controls& controls) {
  const Backend running = controls.running_on;
  return usable_kinds(running != Backend::automatic ? running : controls.backend.load());
}

void report_statistics(GstElement* element, const GstSegment& segment, const Statistics& statistics,
                       GstBuffer* buffer, std::optional<BlankMessage> message) {
  attach_statistics(buffer, statistics);
  if (!statistics.empty() && shared_state(element).post_messages) {
    if (!message) {
      message.emplace(statistics);
    }
    Owned<GstStructure> body = std::move(*message).fill(statistics, buffer, segment);
    gst_element_post_message(element,
                             gst_message_new_element(GST_OBJECT_CAST(element), body.release()));
  }
}

void finish_stopping(GstElement* element) {
  shared_state(element).cuda_context.clear();
  const Owned<GstStructure> stats = shared_state(element).counters.to_structure();
  GST_INFO_OBJECT(element, "%" GST_PTR_FORMAT, static_cast<void*>(stats.get()));
}

} // namespace rowflow::gst
