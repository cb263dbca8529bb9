#include "regions.hpp"

#include "frame_layout.hpp"

#include <algorithm>

namespace rowflow::gst {
namespace {

/// A detector stores a box that starts left of the frame, or above it, as a wrapped negative.
std::pair<int, int> span_of(guint start, guint length, guint origin) {
  const gint64 first = gint64{static_cast<gint32>(start)} - origin;
  const auto clipped = [](gint64 at) {
    return static_cast<int>(std::clamp<gint64>(at, 0, kMaxSide));
  };
  return {clipped(first), clipped(first + length) - clipped(first)};
}

} // namespace

void read_regions(GstBuffer* buffer, const GstVideoInfo& video, std::vector<Rect>& regions) {
  regions.clear();
  const GstVideoCropMeta* crop = defining_crop(buffer, video);
  gpointer state = nullptr;
  while (const GstMeta* meta = gst_buffer_iterate_meta_filtered(
             buffer, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)) {
    const auto& box = *reinterpret_cast<const GstVideoRegionOfInterestMeta*>(meta);
    const auto [x, width] = span_of(box.x, box.w, crop != nullptr ? crop->x : 0);
    const auto [y, height] = span_of(box.y, box.h, crop != nullptr ? crop->y : 0);
    regions.push_back({x, y, width, height});
  }
}

} // namespace rowflow::gst
