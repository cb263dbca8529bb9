#pragma once

// The `chroma-site` field, which says where subsampled chroma lies.

#include <rowflow/chain.hpp>

#include <gst/gst.h>

#include <optional>

namespace rowflow::gst::chroma_site {

inline constexpr const char* kField = "chroma-site";

/// What a structure says for such a frame, or else what GStreamer assumes for its height.
ChromaSiting read(const GstStructure* structure, const ImageInfo& frame);

/// Makes fixed caps say the site that is nearest to the frame's. Returns whether that differs from
/// what GStreamer assumes for the frame's height.
bool write(GstCaps* caps, const ImageInfo& frame);

/// If `wanted` insists on certain sites, makes fixed caps say the one that is nearest to the
/// frame's.
void take(GstCaps* caps, const GstCaps* wanted, const ImageInfo& frame);

/// What moves the frame's chroma to the site that fixed caps say. Nothing if it is within half a
/// pixel of there.
std::optional<Chain> conversion(const GstCaps* caps, const ImageInfo& frame);

} // namespace rowflow::gst::chroma_site
