#pragma once

// The metas in which detectors put boxes: GstVideoRegionOfInterestMeta, GstAnalytics and
// DeepStream's. Their boxes count from the corner of the buffer, and not of its crop meta.

#include <rowflow/format.hpp>

#include <gst/gst.h>

#include <functional>
#include <optional>
#include <vector>

namespace rowflow::gst {

/// What a buffer's metas tell of a detector, from least to most.
enum class Detection {
  unknown, ///< None has run, or its metas were lost on the way, or it found nothing.
  skipped, ///< DeepStream's meta came, but nothing has looked at this frame.
  done,    ///< There are boxes, or an empty list of them.
};

/// Gives a box's new place, or nothing if it has left the picture.
using MoveBox = std::function<std::optional<Rect>(const Rect&)>;

bool holds_boxes(const GstMeta& meta);
/// Whether the buffer has any such meta.
bool holds_boxes(GstBuffer* buffer);

/// Appends the buffer's boxes.
Detection read_boxes(GstBuffer* buffer, std::vector<Rect>& boxes);

/// For a writable `output` that has copies of the metas of `input`.
void move_boxes(GstBuffer* input, GstBuffer* output, const MoveBox& move);

/// The whole pixels that hold a box. Edges far outside any frame, and NaN, are brought near.
Rect box_around(double left, double top, double right, double bottom);
Rect box_around(const Rect& a, const Rect& b);

} // namespace rowflow::gst
