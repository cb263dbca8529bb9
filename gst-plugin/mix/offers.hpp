#pragma once

// The answers of `rowflowmix` to its upstreams' questions about caps. What the chain takes on one
// pad may depend on the others, so it accepts any frames, and planning says what is wrong.

#include "common/controls.hpp"
#include "common/pads.hpp"

namespace rowflow::gst::mix {

/// For any sink pad. `filter` may be null.
Owned<GstCaps> offer_on(GstPad* pad, const Pads& pads, const Controls& controls, GstCaps* filter);

/// Throws if no chain could read such frames on a further pad.
void require_readable(const GstCaps* caps, const Controls& controls);

} // namespace rowflow::gst::mix
