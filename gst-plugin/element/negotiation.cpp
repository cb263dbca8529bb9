#include "element/negotiation.hpp"

#include "caps/caps.hpp"
#include "caps/output.hpp"
#include "element/element.hpp"
#include "stream/bus.hpp"

#include <utility>

namespace rowflow::gst::negotiation {
namespace {

bool offers_refused_caps(GstBaseTransform* self) {
  return state(self).running_on == Backend::automatic || !gst_pad_is_linked(self->sinkpad) ||
         state(self).upstream_has_no_choice;
}

Owned<GstCaps> offer(GstBaseTransform* self, GstPadDirection direction, GstCaps* caps,
                     GstCaps* filter) {
  const auto anything = [&] {
    const GstPadDirection other = direction == GST_PAD_SINK ? GST_PAD_SRC : GST_PAD_SINK;
    return within(filter, template_caps(other, all_kinds()));
  };
  // A chain that does not parse links to anything, so that `start` gets to explain it.
  const ChainSlot::Setting setting = state(self).chains.current();
  if (!setting->chain) {
    return anything();
  }
  const MemoryKinds kinds = kinds_on_offer(state(self));
  Owned<GstCaps> fitting = opposite_caps(*setting->chain, direction, caps, filter, kinds);
  const bool will_do =
      !gst_caps_is_empty(fitting.get()) && (direction == GST_PAD_SINK || filter != nullptr);
  if (will_do || !offers_refused_caps(self)) {
    return fitting;
  }
  Owned<GstCaps> refused = refused_caps(*setting->chain, kinds);
  if (direction == GST_PAD_SINK) {
    return gst_caps_can_intersect(caps, refused.get()) ? anything() : std::move(fitting);
  }
  return Owned<GstCaps>(
      gst_caps_merge(fitting.release(), within(filter, std::move(refused)).release()));
}

} // namespace

void look_upstream(GstBaseTransform* self) {
  const ChainSlot::Setting setting = state(self).chains.current();
  const Owned<GstCaps> offered =
      within(Owned<GstCaps>(gst_pad_peer_query_caps(self->sinkpad, nullptr)).get(),
             template_caps(GST_PAD_SINK, all_kinds()));
  state(self).upstream_has_no_choice =
      setting->chain && !gst_caps_is_empty(offered.get()) &&
      gst_caps_is_subset(offered.get(),
                         refused_caps(*setting->chain, kinds_on_offer(state(self))).get());
}

void forget_refusals(GstBaseTransform* self) {
  state(self).upstream_has_no_choice = false;
  state(self).last_refusal.take();
}

void fail_if_all_was_refused(GstBaseTransform* self) {
  if (const std::exception_ptr reason = state(self).last_refusal.take();
      reason && plan(self) == nullptr) {
    guarded(&self->element, [&] { std::rethrow_exception(reason); });
  }
}

GstCaps* transform_caps(GstBaseTransform* self, GstPadDirection direction, GstCaps* caps,
                        GstCaps* filter) {
  auto* result = guarded<GstCaps*>(&self->element, nullptr,
                                   [&] { return offer(self, direction, caps, filter).release(); });
  return result != nullptr ? result : gst_caps_new_empty();
}

gboolean accept_caps(GstBaseTransform* self, GstPadDirection direction, GstCaps* caps) {
  try {
    const ChainSlot::Setting setting = state(self).chains.current();
    const MemoryKinds kinds = kinds_on_offer(state(self));
    if (direction == GST_PAD_SINK && setting->chain && !state(self).upstream_has_no_choice &&
        gst_caps_can_intersect(caps, refused_caps(*setting->chain, kinds).get())) {
      explain_refusal(*setting->chain, caps, kinds);
      return FALSE;
    }
  } catch (const std::exception& reason) {
    // Upstream may go on to offer other caps. If not, its "not negotiated" names no cause.
    if (state(self).last_refusal.note(reason)) {
      post_caps_refused(&self->element, reason);
    }
    return FALSE;
  }
  return parent_class()->accept_caps(self, direction, caps);
}

/// The plan fixes the frame. Downstream may only add fields that the input left out.
GstCaps* fixate_caps(GstBaseTransform* self, GstPadDirection /*direction*/, GstCaps* /*input*/,
                     GstCaps* candidates) {
  const Owned<GstCaps> allowed(candidates);
  // A conversion or a label lasts only for as long as downstream needs it.
  if (plan(self)->is_adapted() || !gst_caps_can_intersect(plan(self)->output_caps(), candidates)) {
    guarded(&self->element, [&] { state(self).stream->follow_downstream(); });
  }
  GstCaps* planned = plan(self)->output_caps();
  return gst_caps_can_intersect(planned, candidates)
             ? gst_caps_fixate(gst_caps_intersect(planned, candidates))
             : gst_caps_ref(planned);
}

} // namespace rowflow::gst::negotiation
