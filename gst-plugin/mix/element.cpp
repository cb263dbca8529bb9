// The `rowflowmix` element: GstAggregator's calls, handed on to `Mixer`.
//
//   gst-launch-1.0 videotestsrc ! rowflowmix name=m chain="r = input(right); absdiff(r)"
//     ! videoconvert ! autovideosink  videotestsrc pattern=ball ! m.sink_right

#include "mix/element.hpp"

#include "caps/caps.hpp"
#include "common/log.hpp"
#include "element/shared.hpp"
#include "mix/input_pads.hpp"
#include "mix/mixer.hpp"
#include "mix/offers.hpp"
#include "stream/bus.hpp"

#include <memory>
#include <optional>
#include <string>

namespace rowflow::gst::mix {
namespace {

struct State : SharedState {
  State(GstAggregator* self, GstPad* main)
      : SharedState(true), pads{&self->parent, main, self->srcpad}, outlet(self) {}

  Pads pads;
  Outlet outlet;
  std::optional<Mixer> mixer;
  bool has_failed = false; ///< An error has been posted where no flow could be returned.
};

State& state(gpointer element) { return static_cast<State&>(shared_state(element)); }

GstAggregatorClass* parent_class() {
  return static_cast<GstAggregatorClass*>(g_type_class_peek(GST_TYPE_AGGREGATOR));
}

// Starting and stopping

gboolean start(GstAggregator* self) {
  return guarded(&self->parent, [&] {
    State& element = state(self);
    element.has_failed = false;
    element.mixer.emplace(element.pads, element, element.outlet);
  });
}

gboolean stop(GstAggregator* self) noexcept {
  state(self).outlet.clear();
  state(self).mixer.reset();
  finish_stopping(&self->parent);
  return TRUE;
}

GstStateChangeReturn change_state(GstElement* element, GstStateChange change) {
  if (change == GST_STATE_CHANGE_PAUSED_TO_READY) {
    state(element).outlet.set_flushing(true);
  }
  return GST_ELEMENT_CLASS(parent_class())->change_state(element, change);
}

GstAggregatorPad* create_new_pad(GstAggregator* self, GstPadTemplate* pad_template,
                                 const gchar* requested, const GstCaps* /*caps*/) {
  return guarded<GstAggregatorPad*>(&self->parent, nullptr, [&] {
    const ChainSlot::Setting setting = state(self).chains.current();
    const std::string name =
        name_for_request(&self->parent, requested, setting->chain ? &*setting->chain : nullptr);
    return name.empty() ? nullptr : make_pad(pad_template, name);
  });
}

// Events and queries

/// What the base class needs to know of a pad's stream. It would pass all else downstream.
bool is_for_base_class(const GstEvent* event) {
  const GstEventType type = GST_EVENT_TYPE(event);
  return type == GST_EVENT_STREAM_START || type == GST_EVENT_SEGMENT || type == GST_EVENT_GAP ||
         type == GST_EVENT_EOS;
}

gboolean sink_event(GstAggregator* self, GstAggregatorPad* pad, GstEvent* sent) {
  Owned<GstEvent> event(sent);
  State& element = state(self);
  const GstEventType type = GST_EVENT_TYPE(sent);
  if (type == GST_EVENT_FLUSH_STOP) {
    note_flush(&pad->parent);
  }
  if (&pad->parent == element.pads.sink &&
      (type == GST_EVENT_FLUSH_START || type == GST_EVENT_FLUSH_STOP)) {
    element.outlet.set_flushing(type == GST_EVENT_FLUSH_START);
  }
  // The rest come on the source pad's task.
  if (type != GST_EVENT_FLUSH_STOP && GST_EVENT_IS_SERIALIZED(sent)) {
    element.has_failed = element.has_failed || !guarded(&self->parent, false, [&] {
                           return element.mixer->take_event(&pad->parent, sent);
                         });
    if (!is_for_base_class(sent)) {
      return !element.has_failed;
    }
  }
  return parent_class()->sink_event(self, pad, event.release());
}

gboolean sink_query(GstAggregator* self, GstAggregatorPad* pad, GstQuery* query) {
  State& element = state(self);
  if (element.cuda_context.answer(&self->parent, query)) {
    return TRUE;
  }
  return guarded(&self->parent, false, [&] {
    GstCaps* caps = nullptr;
    switch (GST_QUERY_TYPE(query)) {
    case GST_QUERY_CAPS:
      gst_query_parse_caps(query, &caps);
      gst_query_set_caps_result(query, offer_on(&pad->parent, element.pads, element, caps).get());
      return true;
    case GST_QUERY_ACCEPT_CAPS:
      gst_query_parse_accept_caps(query, &caps);
      gst_query_set_accept_caps_result(
          query, gst_caps_can_intersect(caps, frame_caps(GST_PAD_SINK, all_kinds()).get()));
      return true;
    case GST_QUERY_ALLOCATION:
      return !element.has_failed && element.mixer->propose_allocation(&pad->parent, query);
    case GST_QUERY_DRAIN:
      element.mixer->give_back(&pad->parent);
      return &pad->parent != element.pads.sink || gst_pad_peer_query(self->srcpad, query);
    default:
      return parent_class()->sink_query(self, pad, query) != FALSE;
    }
  });
}

/// The base class would wait for ever for an input that cannot seek, or that ends its segment
/// before the main one.
bool can_follow(GstAggregator* self, GstEvent* seek) {
  GstFormat format{};
  GstSeekFlags flags{};
  gst_event_parse_seek(seek, nullptr, &format, &flags, nullptr, nullptr, nullptr, nullptr);
  if ((flags & GST_SEEK_FLAG_SEGMENT) != 0 || !all_can_seek(&self->parent, format, true)) {
    return false;
  }
  if ((flags & GST_SEEK_FLAG_FLUSH) != 0) {
    state(self).outlet.set_flushing(true);
  }
  return true;
}

gboolean src_event(GstAggregator* self, GstEvent* sent) {
  Owned<GstEvent> event(sent);
  // A sink's report of lateness has the elements upstream drop frames.
  if (GST_EVENT_TYPE(sent) == GST_EVENT_QOS && state(self).needs_every_frame) {
    return TRUE;
  }
  if (GST_EVENT_TYPE(sent) != GST_EVENT_SEEK) {
    return parent_class()->src_event(self, event.release());
  }
  const bool is_done = guarded(&self->parent, false, [&] { return can_follow(self, sent); }) &&
                       parent_class()->src_event(self, event.release());
  state(self).outlet.set_flushing(false);
  return is_done;
}

gboolean src_query(GstAggregator* self, GstQuery* query) {
  State& element = state(self);
  switch (GST_QUERY_TYPE(query)) {
  case GST_QUERY_POSITION:
  case GST_QUERY_DURATION:
  case GST_QUERY_SEGMENT:
    return gst_pad_peer_query(element.pads.sink, query);
  case GST_QUERY_SEEKING:
    return guarded(&self->parent, [&] {
      GstFormat format{};
      gst_query_parse_seeking(query, &format, nullptr, nullptr, nullptr);
      if (!all_can_seek(&self->parent, format, false) ||
          !gst_pad_peer_query(element.pads.sink, query)) {
        gst_query_set_seeking(query, format, FALSE, 0, -1);
      }
    });
  default:
    return element.cuda_context.answer(&self->parent, query) ||
           parent_class()->src_query(self, query);
  }
}

// Frames

/// Upstream would report it, but may have sent its last frame already.
GstFlowReturn reported(GstAggregator* self, GstFlowReturn flow) {
  if (flow == GST_FLOW_NOT_NEGOTIATED) {
    GST_ELEMENT_FLOW_ERROR(self, flow);
  }
  return flow;
}

gboolean decide_allocation(GstAggregator* self, GstQuery* query) {
  return guarded(&self->parent, false, [&] { return state(self).mixer->decide_allocation(query); });
}

GstClockTime get_next_time(GstAggregator* self) noexcept { return state(self).mixer->deadline(); }

GstFlowReturn aggregate(GstAggregator* self, gboolean timeout) {
  if (state(self).has_failed) {
    return GST_FLOW_ERROR;
  }
  return reported(self, guarded(&self->parent, GST_FLOW_ERROR,
                                [&] { return state(self).mixer->aggregate(timeout != FALSE); }));
}

bool is_before_1_18() {
  guint major = 0;
  guint minor = 0;
  guint rest = 0;
  gst_version(&major, &minor, &rest, &rest);
  return minor < 18;
}

/// The base class asks before it aggregates, at the start and when downstream changes its mind.
GstFlowReturn update_src_caps(GstAggregator* self, GstCaps* taken, GstCaps** result) {
  State& element = state(self);
  GstCaps* caps = nullptr;
  element.has_failed = element.has_failed || !guarded(&self->parent, [&] {
                         caps = element.mixer->caps_for_downstream();
                       });
  if (element.has_failed) {
    return GST_FLOW_ERROR;
  }
  if (caps == nullptr) {
    // With no caps, 1.16 never goes on to `aggregate`, which must see to a gap or to the end.
    const GstFlowReturn flow = is_before_1_18() ? aggregate(self, FALSE) : GST_FLOW_OK;
    return flow == GST_FLOW_OK ? GST_AGGREGATOR_FLOW_NEED_DATA : flow;
  }
  if (!gst_caps_can_intersect(caps, taken)) {
    return reported(self, GST_FLOW_NOT_NEGOTIATED);
  }
  *result = gst_caps_ref(caps);
  return GST_FLOW_OK;
}

// The type

void init_instance(GTypeInstance* instance, gpointer type_class) noexcept {
  auto* self = reinterpret_cast<GstAggregator*>(instance);
  GstPad* main =
      &make_pad(gst_element_class_get_pad_template(GST_ELEMENT_CLASS(type_class), kMainPad),
                kMainPad)
           ->parent;
  attach(&self->parent, *std::make_unique<State>(self, main).release());
  gst_element_add_pad(&self->parent, main);
}

void finalize(GObject* object) {
  delete &state(object);
  G_OBJECT_CLASS(parent_class())->finalize(object);
}

void init_class(gpointer type_class, gpointer /*data*/) noexcept {
  auto* object_class = static_cast<GObjectClass*>(type_class);
  object_class->finalize = finalize;
  install_properties(object_class, false);

  auto* element_class = static_cast<GstElementClass*>(type_class);
  gst_element_class_set_static_metadata(
      element_class, "Rowflow mixer", "Filter/Editor/Analyzer/Video/Compositor",
      "Runs a chain of image operators on several inputs as one fused CUDA kernel",
      "The Rowflow authors");
  element_class->change_state = change_state;
  install_shared_calls(element_class);
  // First, since a link that names no pad tries only one template once `sink` is taken.
  add_pad_template(element_class, kFurtherPads, GST_PAD_SINK, GST_PAD_REQUEST,
                   frame_caps(GST_PAD_SINK, all_kinds()), GST_TYPE_AGGREGATOR_PAD);
  add_pad_template(element_class, kMainPad, GST_PAD_SINK, GST_PAD_ALWAYS,
                   frame_caps(GST_PAD_SINK, all_kinds()), GST_TYPE_AGGREGATOR_PAD);
  add_pad_template(element_class, "src", GST_PAD_SRC, GST_PAD_ALWAYS,
                   frame_caps(GST_PAD_SRC, all_kinds()), GST_TYPE_AGGREGATOR_PAD);

  auto* aggregator_class = static_cast<GstAggregatorClass*>(type_class);
  aggregator_class->start = start;
  aggregator_class->stop = stop;
  aggregator_class->create_new_pad = create_new_pad;
  aggregator_class->sink_event = sink_event;
  aggregator_class->sink_query = sink_query;
  aggregator_class->src_event = src_event;
  aggregator_class->src_query = src_query;
  aggregator_class->update_src_caps = update_src_caps;
  aggregator_class->decide_allocation = decide_allocation;
  aggregator_class->get_next_time = get_next_time;
  aggregator_class->aggregate = aggregate;
}

} // namespace

GType element_type() {
  static const GType type =
      g_type_register_static_simple(GST_TYPE_AGGREGATOR, kMixTypeName, sizeof(GstAggregatorClass),
                                    init_class, sizeof(GstAggregator), init_instance, GTypeFlags{});
  return type;
}

} // namespace rowflow::gst::mix
