#pragma once

// Regions of interest on buffers.

#include "rig.hpp"

namespace rowflow::test {

inline void add_boxes(GstBuffer* buffer, const std::vector<Rect>& boxes) {
  for (const Rect& box : boxes) {
    gst_buffer_add_video_region_of_interest_meta(buffer, "face", box.x, box.y, box.width,
                                                 box.height);
  }
}

inline Ref<GstBuffer> with_boxes(Ref<GstBuffer> buffer, const std::vector<Rect>& boxes) {
  add_boxes(buffer.get(), boxes);
  return buffer;
}

/// As a chain lists it.
inline std::string box_text(const Rect& box) {
  return '[' + std::to_string(box.x) + ' ' + std::to_string(box.y) + ' ' +
         std::to_string(box.width) + ' ' + std::to_string(box.height) + ']';
}

/// Each of the buffer's, one after the other.
inline std::string boxes_in(GstBuffer* buffer) {
  std::string text;
  gpointer position = nullptr;
  while (const GstMeta* meta = gst_buffer_iterate_meta_filtered(
             buffer, &position, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)) {
    const auto& roi = *reinterpret_cast<const GstVideoRegionOfInterestMeta*>(meta);
    text += box_text({static_cast<int>(roi.x), static_cast<int>(roi.y), static_cast<int>(roi.w),
                      static_cast<int>(roi.h)});
  }
  return text;
}

} // namespace rowflow::test
