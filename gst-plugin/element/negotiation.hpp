#pragma once

// The element's answers to its neighbours' questions about caps.
//
// GStreamer gives no reason for pads that do not link, or for caps that cannot be agreed on. So
// formats that the chain refuses are on offer while pads are being linked, and after that if
// upstream has no other. They then arrive, and planning says what is wrong with them.

#include <gst/base/gstbasetransform.h>

namespace rowflow::gst::negotiation {

/// For a started element, at the start or on a new link: finds out if upstream has a choice.
void look_upstream(GstBaseTransform* self);
/// Caps have been agreed on, or the element has stopped.
void forget_refusals(GstBaseTransform* self);
/// At the end of the stream. A decoder with one picture ends well even if that was refused.
void fail_if_all_was_refused(GstBaseTransform* self);

// GstBaseTransform's calls.

GstCaps* transform_caps(GstBaseTransform* self, GstPadDirection direction, GstCaps* caps,
                        GstCaps* filter);
gboolean accept_caps(GstBaseTransform* self, GstPadDirection direction, GstCaps* caps);
GstCaps* fixate_caps(GstBaseTransform* self, GstPadDirection direction, GstCaps* input,
                     GstCaps* candidates);

} // namespace rowflow::gst::negotiation
