#pragma once

#include <gst/gst.h>

namespace rowflow::gst::mix {

/// The GType of the `rowflowmix` element.
GType element_type();

} // namespace rowflow::gst::mix
