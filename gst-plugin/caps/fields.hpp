#pragma once

// Interlaced video: what caps and a buffer's flags say of its fields.

#include "common/handles.hpp"

#include <rowflow/chain.hpp>

#include <gst/video/video.h>

namespace rowflow::gst::fields {

/// That of every frame, so progressive for `mixed` and for single fields. Top first if only the
/// buffers tell the order.
FieldOrder order_in(const GstVideoInfo& video);
/// That of one frame, though a buffer's own order counts as top first.
FieldOrder order_in(const GstBuffer* buffer, const GstVideoInfo& video);

/// Makes the input's structure that of a result which a chain gave for interlaced frames.
void write(GstStructure* structure, const GstVideoInfo& input, FieldOrder result);
/// The same for an output buffer that has the input's flags. `planned` is what gave `result`.
void write(GstBuffer* output, const GstVideoInfo& input, FieldOrder planned, FieldOrder result);

// With `interlace-mode=alternate` each buffer is a single field, and the caps have a feature.

inline bool are_single(const GstVideoInfo& video) {
  return GST_VIDEO_INFO_INTERLACE_MODE(&video) == GST_VIDEO_INTERLACE_MODE_ALTERNATE;
}
/// Whether the chain can take them. Its sizes and regions, and a detector's, count a frame's rows.
bool may_be_single(const Chain& chain);
/// Throws if the chain cannot take fields that are stored as `video` has them.
void require_fit(const Chain& chain, const GstVideoInfo& video);

/// The raw video in system memory among `caps`, as single fields.
Owned<GstCaps> as_single(const GstCaps* caps);
/// The single fields among `caps`, without their feature.
Owned<GstCaps> single_as_plain(GstCaps* caps);

} // namespace rowflow::gst::fields
