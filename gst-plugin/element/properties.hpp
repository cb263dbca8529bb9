#pragma once

#include <glib-object.h>

namespace rowflow::gst {

/// Gives the element's class its properties, and the calls that set and get them.
void install_properties(GObjectClass* object_class);

} // namespace rowflow::gst
