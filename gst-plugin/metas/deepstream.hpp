#pragma once

// The boxes in DeepStream's meta. They are plain structs, so no library of DeepStream is needed.

#include "metas/boxes.hpp"

namespace rowflow::gst::deepstream {

/// Whether it is an NvDsMeta, of any type.
bool is_meta(const GstMeta& meta);

Detection read_boxes(GstMeta* meta, std::vector<Rect>& boxes);

/// An object that has left the picture stays in its list, with a box of no size.
void move_boxes(GstMeta* meta, const MoveBox& move);

} // namespace rowflow::gst::deepstream
