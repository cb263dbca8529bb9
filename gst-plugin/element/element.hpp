#pragma once

// The element's type and instance, for the files that implement GstBaseTransform's calls.

#include "element/last_refusal.hpp"
#include "element/shared.hpp"
#include "stream/stream.hpp"

#include <gst/base/gstbasetransform.h>

#include <atomic>
#include <optional>

namespace rowflow::gst {

struct State : SharedState {
  State() : SharedState(false) {}

  std::optional<Stream> stream;
  guint32 refused_event = GST_SEQNUM_INVALID; ///< The last caps event, if planning for it failed.

  // For threads that do not hold the stream lock.
  std::atomic<GstClockTime> latency = 0;
  std::atomic<bool> upstream_has_no_choice = false; ///< The chain refuses all that it can send.
  LastRefusal last_refusal;
};

struct Element {
  GstBaseTransform base;
  State* state;
};

inline State& state(gpointer element) { return *static_cast<Element*>(element)->state; }

/// Null until the element has started and has caps.
inline const Plan* plan(GstBaseTransform* self) {
  const std::optional<Stream>& stream = state(self).stream;
  return stream ? stream->plan() : nullptr;
}

inline GstBaseTransformClass* parent_class() {
  return static_cast<GstBaseTransformClass*>(g_type_class_peek(GST_TYPE_BASE_TRANSFORM));
}

/// The GType of the `rowflow` element.
GType element_type();

} // namespace rowflow::gst
