#include "mix/further_input.hpp"

#include "caps/colorimetry.hpp"
#include "caps/fields.hpp"
#include "mix/input_pads.hpp"
#include "mix/offers.hpp"

#include <rowflow/error.hpp>

#include <utility>

namespace rowflow::gst::mix {

FurtherInput::FurtherInput(GstElement* element, GstPad* pad, Controls& controls)
    : element_(element), controls_(controls), name_(input_of(pad)), imports_(controls) {
  attach(pad);
}

void FurtherInput::attach(GstPad* pad) {
  if (pad != pad_.get()) {
    regions_.emplace(element_, pad);
    pad_.reset(static_cast<GstPad*>(gst_object_ref(pad)));
    gst_segment_init(&segment_, GST_FORMAT_UNDEFINED);
    next_format_.reset();
  }
}

void FurtherInput::set_caps(GstCaps* caps) {
  require_readable(caps, controls_);
  next_format_.emplace(with_expected_colorimetry(caps, pad_.get()).get());
  caps_.reset(gst_caps_ref(caps));
  regions_->follow_upstream();
}

void FurtherInput::set_segment(GstEvent* event) {
  gst_event_copy_segment(event, &segment_);
  if (take_flush(pad_.get())) {
    is_stale_ = true;
    has_taken_ = false;
    expiry_.reset();
  }
}

void FurtherInput::give_back(Stream& stream) {
  if (buffer_) {
    copy_.reset();
    copy_device_ = stream.device_for(format_->kind);
    const FrameAccess from(buffer_.get(), *format_, GST_MAP_READ, copy_device_, imports_);
    copy(copy_device_->device, from.view(), copy_.emplace(copy_device_->device, format_->image));
    controls_.counters.add(&Stats::copies);
  }
  imports_.release_inputs();
  buffer_.reset();
}

bool FurtherInput::has_ended() const {
  return gst_aggregator_pad_is_eos(pad()) ||
         !gst_object_has_as_parent(GST_OBJECT_CAST(pad()), GST_OBJECT_CAST(element_));
}

FurtherInput::Status FurtherInput::look(Time time) const {
  const Status settled = has_frame() ? Status::current : Status::none;
  if (const Owned<GstBuffer> next{gst_aggregator_pad_peek_buffer(pad())}) {
    const std::optional<Span> span = span_of(next.get(), segment_);
    const bool is_due = time && span ? span->due <= *time : !has_taken_;
    // A first frame also serves the times before it.
    return is_due || (!has_frame() && !is_gap(next.get())) ? Status::due : settled;
  }
  if (has_ended()) {
    return has_frame() ? Status::current : Status::ended;
  }
  return (time && expiry_ ? *time < *expiry_ : has_taken_) ? settled : Status::awaited;
}

bool FurtherInput::advance(Time time) {
  bool has_advanced = false;
  while (look(time) == Status::due) {
    // A flush may have come between.
    if (Owned<GstBuffer> buffer{gst_aggregator_pad_pop_buffer(pad())}) {
      take(std::move(buffer));
      has_advanced = true;
    }
  }
  return has_advanced;
}

Time FurtherInput::next_start() const {
  const Owned<GstBuffer> next(gst_aggregator_pad_peek_buffer(pad()));
  const std::optional<Span> span = next ? span_of(next.get(), segment_) : std::nullopt;
  return span ? Time(span->start) : std::nullopt;
}

void FurtherInput::take(Owned<GstBuffer> buffer) {
  const std::optional<Span> span = span_of(buffer.get(), segment_);
  expiry_ = span ? Time(span->expiry) : std::nullopt;
  has_taken_ = true;
  if (is_gap(buffer.get())) {
    return;
  }
  if (!next_format_) {
    throw Error(ErrorCode::invalid_argument, "a buffer came on sink_" + name_ + " before its caps");
  }
  if (const std::optional<ImageInfo> surface = surface_colors(caps_.get(), buffer.get())) {
    next_format_.emplace(with_colorimetry(caps_.get(), *surface).get());
  }
  format_ = next_format_;
  format_->image.fields = fields::order_in(buffer.get(), format_->video);
  if (const std::vector<Rect>* boxes = regions_->read(buffer.get(), format_->video)) {
    boxes_ = *boxes;
  } else {
    boxes_.reset();
  }
  buffer_ = std::move(buffer);
  copy_.reset();
  is_stale_ = false;
}

FurtherFrame FurtherInput::frame() {
  return {name_,
          &*format_,
          &imports_,
          buffer_.get(),
          copy_ ? std::optional(std::as_const(*copy_).view()) : std::nullopt,
          boxes_ ? &*boxes_ : nullptr};
}

} // namespace rowflow::gst::mix
