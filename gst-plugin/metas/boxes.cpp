#include "metas/boxes.hpp"

#include "metas/analytics.hpp"
#include "metas/deepstream.hpp"

#include <gst/video/video.h>

#include <algorithm>
#include <cmath>

namespace rowflow::gst {
namespace {

/// Null for any other meta.
GstVideoRegionOfInterestMeta* as_roi(GstMeta* meta) {
  return meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE
             ? reinterpret_cast<GstVideoRegionOfInterestMeta*>(meta)
             : nullptr;
}

/// A detector stores a box that starts left of the frame, or above it, as a wrapped negative.
Rect box_of(const GstVideoRegionOfInterestMeta& roi) {
  const double left = static_cast<gint32>(roi.x);
  const double top = static_cast<gint32>(roi.y);
  return box_around(left, top, left + roi.w, top + roi.h);
}

/// For `gst_buffer_foreach_meta`, which removes a meta that is set to null.
gboolean move_or_remove(GstBuffer* /*buffer*/, GstMeta** meta, gpointer data) {
  const MoveBox& move = *static_cast<const MoveBox*>(data);
  GstVideoRegionOfInterestMeta* roi = as_roi(*meta);
  if (deepstream::is_meta(**meta)) {
    deepstream::move_boxes(*meta, move);
  } else if (const std::optional<Rect> box = roi != nullptr ? move(box_of(*roi)) : std::nullopt) {
    roi->x = box->x;
    roi->y = box->y;
    roi->w = box->width;
    roi->h = box->height;
  } else if (roi != nullptr || analytics::is_meta(**meta)) {
    *meta = nullptr;
  }
  return TRUE;
}

} // namespace

bool holds_boxes(const GstMeta& meta) {
  return meta.info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE || analytics::is_meta(meta) ||
         deepstream::is_meta(meta);
}

bool holds_boxes(GstBuffer* buffer) {
  gpointer position = nullptr;
  while (const GstMeta* meta = gst_buffer_iterate_meta(buffer, &position)) {
    if (holds_boxes(*meta)) {
      return true;
    }
  }
  return false;
}

Detection read_boxes(GstBuffer* buffer, std::vector<Rect>& boxes) {
  Detection found = Detection::unknown;
  gpointer position = nullptr;
  while (GstMeta* meta = gst_buffer_iterate_meta(buffer, &position)) {
    if (const GstVideoRegionOfInterestMeta* roi = as_roi(meta)) {
      boxes.push_back(box_of(*roi));
      found = Detection::done;
    } else if (analytics::is_meta(*meta)) {
      found = std::max(found, analytics::read_boxes(meta, boxes));
    } else if (deepstream::is_meta(*meta)) {
      found = std::max(found, deepstream::read_boxes(meta, boxes));
    }
  }
  return found;
}

void move_boxes(GstBuffer* input, GstBuffer* output, const MoveBox& move) {
  gst_buffer_foreach_meta(output, move_or_remove, const_cast<MoveBox*>(&move));
  gpointer position = nullptr;
  while (GstMeta* meta = gst_buffer_iterate_meta(input, &position)) {
    if (analytics::is_meta(*meta)) {
      analytics::add_moved(output, meta, move);
    }
  }
}

Rect box_around(double left, double top, double right, double bottom) {
  constexpr double kFar = 4.0 * kMaxSide;
  const auto before = [](double edge) {
    return static_cast<int>(std::floor(std::fmin(std::fmax(edge, -kFar), kFar)));
  };
  const int x = before(left);
  const int y = before(top);
  return {x, y, -before(-right) - x, -before(-bottom) - y};
}

Rect box_around(const Rect& a, const Rect& b) {
  return box_around(std::min(a.x, b.x), std::min(a.y, b.y), std::max(a.x + a.width, b.x + b.width),
                    std::max(a.y + a.height, b.y + b.height));
}

} // namespace rowflow::gst
