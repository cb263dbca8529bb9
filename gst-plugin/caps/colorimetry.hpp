#pragma once

// The colours of YUV whose caps name none. GStreamer would guess BT.709 above 576 rows, but
// NVIDIA's cameras and converters give BT.601 at every size, and say so only in their surfaces.

#include "common/handles.hpp"

#include <rowflow/format.hpp>

#include <optional>

namespace rowflow::gst {

/// Fixed caps that arrive at `sink`, with the colorimetry that their frames will have, as far as is
/// known before the first. Where there is no NVMM they stay as they are.
Owned<GstCaps> with_expected_colorimetry(GstCaps* caps, GstPad* sink);

/// Whether these caps leave the colours of their frames to be told by each surface.
bool leave_colors_to_surfaces(const GstCaps* caps);

/// What the surface in `buffer` says of itself, if `caps` leave its colours open.
std::optional<ImageInfo> surface_colors(const GstCaps* caps, GstBuffer* buffer);

/// A copy of fixed caps that states the matrix and range of `frame`.
Owned<GstCaps> with_colorimetry(const GstCaps* caps, const ImageInfo& frame);

} // namespace rowflow::gst
