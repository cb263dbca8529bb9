#pragma once

#include <glib-object.h>

namespace rowflow::gst {

/// The GType of the `rowflow` element.
GType element_type();

} // namespace rowflow::gst
