#pragma once

// What `rowflow` and `rowflowmix` do alike, whatever their base classes.

#include "caps/memory_kind.hpp"
#include "common/controls.hpp"
#include "element/unread_messages.hpp"
#include "metas/statistics_message.hpp"

#include <optional>

namespace rowflow::gst {

struct SharedState : Controls {
  using Controls::Controls;

  UnreadMessages unread;
};

/// As an instance is made. The state must last until it is finalized.
void attach(GstElement* element, SharedState& state);
SharedState& shared_state(gpointer element);

/// Gives an element's class its properties, and the calls that set and get them.
void install_properties(GObjectClass* object_class, bool has_continuous_mode);
/// Gives it the calls for contexts and messages.
void install_shared_calls(GstElementClass* element_class);
void add_pad_template(GstElementClass* element_class, const char* name, GstPadDirection direction,
                      GstPadPresence presence, Owned<GstCaps> caps, GType pad_type = GST_TYPE_PAD);

MemoryKinds kinds_on_offer(const Controls& controls);

/// Attaches statistics to the writable buffer that is about to go downstream, and posts them.
void report_statistics(GstElement* element, const GstSegment& segment, const Statistics& statistics,
                       GstBuffer* buffer, std::optional<BlankMessage> message = std::nullopt);

/// Once the stream is gone: lets go of the CUDA context, and logs the totals.
void finish_stopping(GstElement* element);

} // namespace rowflow::gst
