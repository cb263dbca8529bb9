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

// GstBaseTransform's calls.

GstCaps* transform_caps(GstBaseTransform* self, GstPadDirection direction, GstCaps* caps,
                        GstCaps* filter);
gboolean accept_caps(GstBaseTransform* self, GstPadDirection direction, GstCaps* caps);
GstCaps* fixate_caps(GstBaseTransform* self, GstPadDirection direction, GstCaps* input,
                     GstCaps* candidates);

} // namespace rowflow::gst::negotiation
