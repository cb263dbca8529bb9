// The `rowflow` element: GstBaseTransform's calls, handed on to `Stream`.
//
//   gst-launch-1.0 videotestsrc ! rowflow chain="blur | sobel" ! videoconvert ! autovideosink

#include "element/element.hpp"

#include "caps/caps.hpp"
#include "element/continuous.hpp"
#include "element/negotiation.hpp"
#include "memory/alias.hpp"
#include "stream/bus.hpp"

#include <rowflow/error.hpp>

#include <utility>

namespace rowflow::gst {
namespace {

// Starting and stopping

void follow_plan(GstBaseTransform* self, const Plan& next, const Plan* previous) {
  if (state(self).needs_every_frame) {
    // Forgets any lateness: a time of 0 less 1 is GST_CLOCK_TIME_NONE.
    gst_base_transform_update_qos(self, 1, -1, 0);
  }
  gst_base_transform_set_passthrough(self, next.passes_through());
  if (previous == nullptr) {
    return;
  }

  // Passing through or not decides both whether we need a pool and what upstream may send.
  const bool mode_changed = previous->passes_through() != next.passes_through();
  if (mode_changed || previous->lag() != next.lag() ||
      previous->joins_strips() != next.joins_strips() ||
      !gst_caps_is_equal(previous->output_caps(), next.output_caps())) {
    gst_base_transform_reconfigure_src(self);
  }
  if (mode_changed || previous->input().image.packing != next.input().image.packing) {
    gst_base_transform_reconfigure_sink(self);
  }
}

gboolean start(GstBaseTransform* self) {
  return guarded(&self->element, [&] {
    State& element = state(self);
    element.refused_event = GST_SEQNUM_INVALID;
    element.latency = 0;
    element.stream.emplace(
        Pads{&self->element, self->sinkpad, self->srcpad}, element,
        [self](const Plan& next, const Plan* previous) { follow_plan(self, next, previous); });
    negotiation::look_upstream(self);
  });
}

void note_link(GstPad* /*sink*/, GstPad* /*peer*/, GstBaseTransform* self) {
  if (state(self).running_on != Backend::automatic) {
    guarded(&self->element, [&] { negotiation::look_upstream(self); });
  }
}

gboolean stop(GstBaseTransform* self) noexcept {
  state(self).stream.reset();
  negotiation::forget_refusals(self);
  finish_stopping(&self->element);
  return TRUE;
}

/// The streaming thread may be waiting for a surface of a bounded pool that someone holds on to.
void set_pool_flushing(GstBaseTransform* self, bool flushing) {
  const Owned<GstBufferPool> pool(gst_base_transform_get_buffer_pool(self));
  if (pool && gst_buffer_pool_is_active(pool.get())) {
    gst_buffer_pool_set_flushing(pool.get(), flushing);
  }
}

GstStateChangeReturn change_state(GstElement* element, GstStateChange change) {
  if (change == GST_STATE_CHANGE_PAUSED_TO_READY) {
    set_pool_flushing(GST_BASE_TRANSFORM_CAST(element), true);
  }
  return GST_ELEMENT_CLASS(parent_class())->change_state(element, change);
}

// Negotiation

bool plan_for(GstBaseTransform* self, GstEvent* caps_event) {
  State& element = state(self);
  // A pad sends a refused event again before each query and buffer. One error is enough.
  if (!element.stream || element.refused_event == gst_event_get_seqnum(caps_event)) {
    return false;
  }
  GstCaps* caps = nullptr;
  gst_event_parse_caps(caps_event, &caps);
  // Before planning, so that the last strips come out even if the new caps are refused.
  if (plan(self) != nullptr && !element.stream->has_input_caps(caps)) {
    continuous::drain(self);
  }
  const bool planned = guarded(&self->element, [&] { element.stream->set_input_caps(caps); });
  element.refused_event = planned ? GST_SEQNUM_INVALID : gst_event_get_seqnum(caps_event);
  if (planned) {
    negotiation::forget_refusals(self);
  }
  return planned;
}

/// Planning starts here rather than in `set_caps`, which is reached only once downstream agrees:
/// the SDK's reason for refusing a frame says more than "not negotiated".
gboolean sink_event(GstBaseTransform* self, GstEvent* sent) {
  Owned<GstEvent> event(sent);
  const GstEventType type = GST_EVENT_TYPE(sent);
  if (type == GST_EVENT_FLUSH_START || type == GST_EVENT_FLUSH_STOP) {
    set_pool_flushing(self, type == GST_EVENT_FLUSH_START);
  }
  if (type == GST_EVENT_STREAM_START && state(self).stream) {
    guarded(&self->element, [&] { state(self).stream->regions().follow_upstream(); });
  }
  if (type == GST_EVENT_EOS) {
    negotiation::fail_if_all_was_refused(self);
  }
  if (Renegotiations::is_notice_for(self->sinkpad, sent)) {
    return state(self).stream &&
           guarded(&self->element, [&] { state(self).stream->regions().take_notice(); });
  }
  if (type != GST_EVENT_CAPS) {
    return continuous::sink_event(self, std::move(event));
  }
  if (!plan_for(self, sent)) {
    return FALSE;
  }
  // A waiting chain may have taken over, and ended the image.
  continuous::push_backlog(self);
  return parent_class()->sink_event(self, event.release());
}

/// A sink's report of lateness has the base class drop frames, and the elements upstream too.
gboolean src_event(GstBaseTransform* self, GstEvent* sent) {
  Owned<GstEvent> event(sent);
  if (GST_EVENT_TYPE(sent) == GST_EVENT_QOS && state(self).needs_every_frame) {
    return TRUE;
  }
  return parent_class()->src_event(self, event.release());
}

gboolean propose_allocation(GstBaseTransform* self, GstQuery* /*decided*/, GstQuery* query) {
  return plan(self) != nullptr && guarded(&self->element, false, [&] {
           return state(self).stream->propose_allocation(query);
         });
}

gboolean decide_allocation(GstBaseTransform* self, GstQuery* query) {
  return state(self).stream->decide_allocation(query);
}

gboolean query(GstBaseTransform* self, GstPadDirection direction, GstQuery* asked) {
  if (state(self).cuda_context.answer(&self->element, asked)) {
    return TRUE;
  }
  if (GST_QUERY_TYPE(asked) == GST_QUERY_DRAIN && direction == GST_PAD_SINK && state(self).stream) {
    state(self).stream->release_inputs();
  }
  return continuous::query(self, direction, asked);
}

// Frames

GstFlowReturn submit_input_buffer(GstBaseTransform* self, gboolean discont, GstBuffer* submitted) {
  Owned<GstBuffer> input(submitted);
  if (plan(self) == nullptr) {
    return GST_FLOW_NOT_NEGOTIATED;
  }
  return guarded(&self->element, GST_FLOW_ERROR, [&] {
    // The base class then renegotiates, if a new plan asks for it, before it takes this frame.
    state(self).stream->follow_surface(submitted);
    state(self).stream->update_chain();
    // Not `discont`, which stays set for as long as nothing comes out.
    if (GST_BUFFER_IS_DISCONT(submitted)) {
      state(self).stream->end_image();
    }
    if (const GstFlowReturn flow = continuous::push_backlog(self); flow != GST_FLOW_OK) {
      return flow;
    }
    continuous::update_latency(self, submitted);
    const GstFlowReturn flow = parent_class()->submit_input_buffer(self, discont, input.release());
    if (flow == GST_BASE_TRANSFORM_FLOW_DROPPED) {
      state(self).counters.add(&Stats::dropped);
    }
    return flow;
  });
}

GstFlowReturn prepare_output_buffer(GstBaseTransform* self, GstBuffer* input, GstBuffer** output) {
  return guarded(&self->element, GST_FLOW_ERROR, [&] {
    if (plan(self)->passes_through()) {
      if (Owned<GstBuffer> repacked = state(self).stream->repack_for_downstream(input)) {
        parent_class()->copy_metadata(self, input, repacked.get());
        state(self).stream->regions().move_metas(*plan(self), input, repacked.get());
        *output = repacked.release();
        return GST_FLOW_OK;
      }
      // Metas cannot be added to a buffer that others hold too.
      if (!gst_buffer_is_writable(input) && !plan(self)->does_nothing()) {
        *output = alias_of(input).release();
        return GST_FLOW_OK;
      }
    }
    const GstFlowReturn flow = parent_class()->prepare_output_buffer(self, input, output);
    if (flow == GST_FLOW_ERROR) {
      throw Error(ErrorCode::out_of_memory,
                  "cannot allocate an output frame; GST_DEBUG=rowflow:1 shows why");
    }
    if (flow == GST_FLOW_OK && *output != input) {
      Owned<GstBuffer> made(std::exchange(*output, nullptr));
      state(self).stream->regions().move_metas(*plan(self), input, made.get());
      *output = made.release();
    }
    return flow;
  });
}

gboolean transform_meta(GstBaseTransform* self, GstBuffer* /*output*/, GstMeta* meta,
                        GstBuffer* input) {
  return plan(self)->preserves(*meta, input);
}

GstFlowReturn transform(GstBaseTransform* self, GstBuffer* input, GstBuffer* output) {
  return guarded(&self->element, GST_FLOW_ERROR, [&] {
    std::optional<BlankMessage> blank_message = state(self).stream->process(input, output);
    report_statistics(&self->element, self->segment, plan(self)->statistics(),
                      output != nullptr ? output : input, std::move(blank_message));
    return GST_FLOW_OK;
  });
}

/// Only called when passing through, because the element never asks to work in place.
GstFlowReturn measure(GstBaseTransform* self, GstBuffer* buffer) {
  return transform(self, buffer, nullptr);
}

// The type

void init_instance(GTypeInstance* instance, gpointer /*type_class*/) noexcept {
  auto* element = reinterpret_cast<Element*>(instance);
  element->state = std::make_unique<State>().release();
  attach(&element->base.element, *element->state);
  gst_base_transform_set_qos_enabled(&element->base, TRUE);
  // It would offer a source the output's size, which is too small for a crop.
  gst_base_transform_set_prefer_passthrough(&element->base, FALSE);
  g_signal_connect_object(element->base.sinkpad, "linked", G_CALLBACK(note_link), element,
                          GConnectFlags{});
}

void finalize(GObject* object) {
  delete &state(object);
  G_OBJECT_CLASS(parent_class())->finalize(object);
}

void init_class(gpointer type_class, gpointer /*data*/) noexcept {
  auto* object_class = static_cast<GObjectClass*>(type_class);
  object_class->finalize = finalize;
  install_properties(object_class, true);

  auto* element_class = static_cast<GstElementClass*>(type_class);
  gst_element_class_set_static_metadata(element_class, "Rowflow", "Filter/Effect/Analyzer/Video",
                                        "Runs a chain of image operators as one fused CUDA kernel",
                                        "The Rowflow authors");
  element_class->change_state = change_state;
  install_shared_calls(element_class);
  add_pad_template(element_class, "sink", GST_PAD_SINK, GST_PAD_ALWAYS,
                   template_caps(GST_PAD_SINK, all_kinds()));
  add_pad_template(element_class, "src", GST_PAD_SRC, GST_PAD_ALWAYS,
                   template_caps(GST_PAD_SRC, all_kinds()));

  auto* transform_class = static_cast<GstBaseTransformClass*>(type_class);
  transform_class->start = start;
  transform_class->stop = stop;
  transform_class->transform_caps = negotiation::transform_caps;
  transform_class->accept_caps = negotiation::accept_caps;
  transform_class->sink_event = sink_event;
  transform_class->src_event = src_event;
  transform_class->query = query;
  transform_class->fixate_caps = negotiation::fixate_caps;
  transform_class->propose_allocation = propose_allocation;
  transform_class->decide_allocation = decide_allocation;
  transform_class->submit_input_buffer = submit_input_buffer;
  transform_class->generate_output = continuous::generate_output;
  transform_class->prepare_output_buffer = prepare_output_buffer;
  transform_class->transform_meta = transform_meta;
  transform_class->transform = transform;
  transform_class->transform_ip = measure;
}

} // namespace

GType element_type() {
  static const GType type = g_type_register_static_simple(
      GST_TYPE_BASE_TRANSFORM, kFilterTypeName, sizeof(GstBaseTransformClass), init_class,
      sizeof(Element), init_instance, GTypeFlags{});
  return type;
}

} // namespace rowflow::gst
