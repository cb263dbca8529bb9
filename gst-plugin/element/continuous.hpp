#pragma once

// What GStreamer needs of an element that holds buffers back, as continuous mode does. With whole
// frames the backlog is empty, and each of these does what the base class would.

#include "common/handles.hpp"

#include <gst/base/gstbasetransform.h>

namespace rowflow::gst::continuous {

/// Pushes what is ready, which must precede new caps or a new image. Returns the first failure.
GstFlowReturn push_backlog(GstBaseTransform* self);

/// Ends the image, and pushes its last strips.
void drain(GstBaseTransform* self);

/// Before the base class sees an input buffer: tells the pipeline if the latency has changed.
void update_latency(GstBaseTransform* self, const GstBuffer* input);

// GstBaseTransform's calls.

GstFlowReturn generate_output(GstBaseTransform* self, GstBuffer** output);
/// For any event but caps.
gboolean sink_event(GstBaseTransform* self, Owned<GstEvent> event);
gboolean query(GstBaseTransform* self, GstPadDirection direction, GstQuery* query);

} // namespace rowflow::gst::continuous
