#include "stream/incoming_regions.hpp"

#include "metas/boxes.hpp"
#include "stream/bus.hpp"

#include <utility>

namespace rowflow::gst {
namespace {

/// Where the boxes of one buffer lie in its picture.
class Cropping {
public:
  Cropping(GstBuffer* buffer, const GstVideoInfo& video) : crop_(defining_crop(buffer, video)) {
    gpointer position = nullptr;
    while (const GstMeta* meta =
               crop_ != nullptr ? gst_buffer_iterate_meta(buffer, &position) : nullptr) {
      is_unclear_ =
          is_unclear_ || (holds_boxes(*meta) && gst_meta_compare_seqnum(meta, &crop_->meta) > 0);
    }
  }

  [[nodiscard]] bool moves_boxes() const { return crop_ != nullptr; }

  [[nodiscard]] Rect in_picture(const Rect& box) const {
    if (crop_ == nullptr) {
      return box;
    }
    const Rect shifted{box.x - static_cast<int>(crop_->x), box.y - static_cast<int>(crop_->y),
                       box.width, box.height};
    return is_unclear_ ? box_around(box, shifted) : shifted;
  }

private:
  const GstVideoCropMeta* crop_;
  /// A detector came after the crop, and may count from the corner of the buffer or of the picture.
  bool is_unclear_ = false;
};

} // namespace

void IncomingRegions::follow_upstream() {
  renegotiations_.watch(sink_);
  scalers_ = Scalers(sink_);
  take_notice();
}

void IncomingRegions::take_notice() {
  scalers_.refresh();
  if (std::exchange(do_arrive_, false)) {
    has_warned_ = false;
  }
}

const std::vector<Rect>* IncomingRegions::read(GstBuffer* input, const GstVideoInfo& video) {
  read_.clear();
  const Detection detection = read_boxes(input, read_);
  do_arrive_ = do_arrive_ || detection == Detection::done;
  if (!do_arrive_) {
    return nullptr;
  }
  // A face is still about where it was, in a frame that the detector leaves out to save time.
  if (detection != Detection::skipped) {
    const Cropping cropping(input, video);
    regions_.clear();
    for (const Rect& box : read_) {
      regions_.push_back(cropping.in_picture(scalers_.corrected(box)));
    }
  }
  return &regions_;
}

const std::vector<Rect>* IncomingRegions::to_hide(const Plan& plan, GstBuffer* input,
                                                  const FurtherFrames& further) {
  // Every plan looks, so that a mask which is set later knows that regions arrive.
  if (do_arrive_ && !plan.takes_regions()) {
    return nullptr;
  }
  const std::vector<Rect>* regions = read(input, plan.input().video);
  if (plan.takes_regions() && !plan.further().empty()) {
    regions = joined(plan, regions, further);
  }
  if (regions == nullptr && plan.expects_regions() && !std::exchange(has_warned_, true)) {
    post_hiding_all(element_);
  }
  return regions;
}

// A frame has one list for all its stages, so each stage hides what any of them should.
const std::vector<Rect>* IncomingRegions::joined(const Plan& plan, const std::vector<Rect>* main,
                                                 const FurtherFrames& further) {
  const bool hides_main = plan.chain().has_after("pixelate");
  bool is_known = !hides_main || main != nullptr;
  of_all_inputs_.clear();
  if (hides_main && main != nullptr) {
    of_all_inputs_ = *main;
  }
  for (const FurtherFormat& input : plan.further()) {
    const std::vector<Rect>* regions = frame_named(further, input.name).regions;
    const bool is_hidden = plan.chain().has_after("pixelate", input.name);
    if (regions == nullptr) {
      is_known = is_known && !is_hidden;
      continue;
    }
    if (is_hidden) {
      of_all_inputs_.insert(of_all_inputs_.end(), regions->begin(), regions->end());
      continue;
    }
    // It may have been laid over the main input by the time that that is hidden.
    const double x = 1.0 * plan.input().image.width / input.image.width;
    const double y = 1.0 * plan.input().image.height / input.image.height;
    for (const Rect& box : *regions) {
      of_all_inputs_.push_back(
          box_around(box.x * x, box.y * y, (box.x + box.width) * x, (box.y + box.height) * y));
    }
  }
  return is_known || !plan.expects_regions() ? &of_all_inputs_ : nullptr;
}

void IncomingRegions::move_metas(const Plan& plan, GstBuffer* input, GstBuffer* output) const {
  if (!holds_boxes(output)) {
    return;
  }
  const Cropping cropping(input, plan.input().video);
  // A `rowflow` downstream looks past one that passes through, and corrects the boxes itself.
  const bool corrects = !plan.passes_through() && scalers_.misplace_boxes();
  if (cropping.moves_boxes() || corrects || plan.moves_pixels()) {
    // Made here, since an exception must not cross GStreamer's loop over the metas.
    const RegionMap& map = plan.region_map(input);
    move_boxes(input, output, [&](const Rect& box) {
      return map.to_output(cropping.in_picture(corrects ? scalers_.corrected(box) : box));
    });
  }
}

} // namespace rowflow::gst
