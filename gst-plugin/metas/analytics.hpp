#pragma once

// The detections in a GstAnalyticsRelationMeta. Its library came with GStreamer 1.24, and is loaded
// when the first such meta arrives, so that one plugin serves every release.

#include "metas/boxes.hpp"

namespace rowflow::gst::analytics {

bool is_meta(const GstMeta& meta);

Detection read_boxes(GstMeta* meta, std::vector<Rect>& boxes);

/// Adds a meta like `meta` to a buffer with none, since a detection's place cannot be changed. It
/// has the detections, classifications and tracks, and their relations. Other entries, such as
/// masks, would be untrue. A detection that has left the picture keeps its relations, with a box of
/// no size.
void add_moved(GstBuffer* buffer, GstMeta* meta, const MoveBox& move);

} // namespace rowflow::gst::analytics
