#pragma once

// The `convert` that the element puts after a chain whose result downstream does not take.

#include <rowflow/chain.hpp>

#include <gst/video/video.h>

#include <optional>
#include <string>
#include <vector>

namespace rowflow::gst {

/// All formats with caps, those that lose least of `own` first. Only 10-bit YUV is led to 10-bit
/// YUV: encoders list it, and then give video that few can play, or fail on the board at hand.
std::vector<Format> nearest_formats(Format own);

/// For a downstream that takes any colorimetry. `result` is the chain's, made from `source`.
Chain conversion_to(Format format, const ImageInfo& result, const GstVideoInfo& source);

/// To the matrix and range of a colorimetry as caps name it. Nothing if that is null or
/// malformed, or has a matrix that `convert` does not.
std::optional<Chain> conversion_to(Format format, const char* colorimetry);

/// Colorimetries to try where downstream takes any, but its memory cannot label the usual one.
/// Those that keep the frame's range come first, since they keep the bytes of a gray picture.
std::vector<std::string> plainer_colorimetries(const ImageInfo& frame, const GstVideoInfo& source);

} // namespace rowflow::gst
