#pragma once

#include <gst/gst.h>

#include <optional>

namespace rowflow::gst::mix {

/// A running time, which is negative before a segment's start. Empty for a frame that has none.
using Time = std::optional<GstClockTimeDiff>;

/// When a frame is shown, in running time.
struct Span {
  GstClockTimeDiff start;
  /// It is current in [due, expiry). That is a little early, since containers round timestamps.
  GstClockTimeDiff due;
  GstClockTimeDiff expiry;
};

/// Nothing if the buffer has no timestamp.
std::optional<Span> span_of(const GstBuffer* buffer, const GstSegment& segment);

/// Whether the aggregator made it in place of a gap event.
bool is_gap(GstBuffer* buffer);

} // namespace rowflow::gst::mix
