#pragma once

// Owners for what GLib and GStreamer allocate.

#include <gst/gst.h>

#include <memory>
#include <string>

namespace rowflow::service {

template <auto release> struct Releaser {
  template <class T> void operator()(T* object) const { release(object); }
};

template <class T, auto release> using Owned = std::unique_ptr<T, Releaser<release>>;
using Text = Owned<gchar, g_free>;

inline std::string take_text(GError* error) { return Owned<GError, g_error_free>(error)->message; }

} // namespace rowflow::service
