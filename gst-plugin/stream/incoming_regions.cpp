#include "stream/incoming_regions.hpp"

#include "metas/boxes.hpp"
#include "stream/bus.hpp"

#include <utility>

namespace rowflow::gst {
namespace {

Rect in_picture(Rect box, const GstVideoCropMeta* crop) {
  if (crop != nullptr) {
    box.x -= static_cast<int>(crop->x);
    box.y -= static_cast<int>(crop->y);
  }
  return box;
}

} // namespace

void IncomingRegions::follow_upstream() {
  scalers_ = Scalers(element_->sinkpad);
  if (std::exchange(do_arrive_, false)) {
    has_warned_ = false;
  }
}

const std::vector<Rect>* IncomingRegions::to_hide(const Plan& plan, GstBuffer* input) {
  // Every plan looks, so that a mask which is set later knows that regions arrive.
  if (do_arrive_ && !plan.takes_regions()) {
    return nullptr;
  }
  read_.clear();
  const Detection detection = read_boxes(input, read_);
  do_arrive_ = do_arrive_ || detection == Detection::done;
  if (!do_arrive_) {
    if (plan.expects_regions() && !std::exchange(has_warned_, true)) {
      post_hiding_all(&element_->element);
    }
    return nullptr;
  }
  // A face is still about where it was, in a frame that the detector leaves out to save time.
  if (detection != Detection::skipped) {
    const GstVideoCropMeta* crop = defining_crop(input, plan.input().video);
    regions_.clear();
    for (const Rect& box : read_) {
      regions_.push_back(in_picture(scalers_.corrected(box), crop));
    }
  }
  return &regions_;
}

void IncomingRegions::move_metas(const Plan& plan, GstBuffer* input, GstBuffer* output) const {
  if (!holds_boxes(output)) {
    return;
  }
  const GstVideoCropMeta* crop = defining_crop(input, plan.input().video);
  // A `rowflow` downstream looks past one that passes through, and corrects the boxes itself.
  const bool corrects = !plan.passes_through() && scalers_.misplace_boxes();
  if (crop != nullptr || corrects || plan.moves_pixels()) {
    // Made here, since an exception must not cross GStreamer's loop over the metas.
    const RegionMap& map = plan.region_map();
    move_boxes(input, output, [&](const Rect& box) {
      return map.to_output(in_picture(corrects ? scalers_.corrected(box) : box, crop));
    });
  }
}

} // namespace rowflow::gst
