#pragma once

// The `chroma-site` field, which says where subsampled chroma lies.

#include "common/handles.hpp"

#include <rowflow/format.hpp>

#include <string>

namespace rowflow::gst::chroma_site {

inline constexpr const char* kField = "chroma-site";

/// What a structure says for such a frame, or else what GStreamer assumes for its height.
ChromaSiting read(const GstStructure* structure, const ImageInfo& frame);

/// Makes fixed caps say the site that is nearest to the frame's. Returns whether that differs from
/// what GStreamer assumes for the frame's height.
bool write(GstCaps* caps, const ImageInfo& frame);

/// Of the sites that `wanted` names, the nearest to the frame's. Empty if any will do.
std::string nearest_of(const GstCaps* wanted, const ImageInfo& frame);

/// How far the frame's chroma lies from the named site, in pixels along the worse axis.
float error(const ImageInfo& frame, const std::string& name);

} // namespace rowflow::gst::chroma_site
