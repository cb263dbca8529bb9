#pragma once

#include <rowflow/format.hpp>

#include <gst/video/video.h>

#include <vector>

namespace rowflow::gst {

/// Replaces `regions` with the buffer's region-of-interest metas, in the pixels of its picture.
void read_regions(GstBuffer* buffer, const GstVideoInfo& video, std::vector<Rect>& regions);

} // namespace rowflow::gst
