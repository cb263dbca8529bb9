#include "stream/filters.hpp"

#include "caps/fields.hpp"
#include "caps/formats.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace rowflow::gst {
namespace {

/// A filter that has missed more frames than this would compare the next with a scene that is gone.
/// Telecined film changes between progressive and interlaced frames more often.
constexpr int kMostFramesMissed = 8;

} // namespace

Filters::Filters(SharedDevice device, Chain chain, const FrameFormat& input)
    : device_(std::move(device)), chain_(std::move(chain)), input_(input) {}

bool Filters::suit(const SharedDevice& device, const Chain& chain, const FrameFormat& input) const {
  const auto what_matters = [&](const FrameFormat& format) {
    const ImageInfo& image = format.image;
    const PixelAspect aspect =
        chain.effect() >= Effect::positions || chain.has("resize") ? image.aspect : PixelAspect{};
    return std::tuple(image.format, image.width, image.height, image.matrix, is_limited(image),
                      image.mosaic, image.bits, image.siting.x, image.siting.y, aspect.width,
                      aspect.height, fields::are_single(format.video));
  };
  return device == device_ && chain.to_string() == chain_.to_string() &&
         what_matters(input) == what_matters(input_);
}

Filter& Filters::planned(Slot& slot, FieldOrder fields) {
  if (!slot.filter) {
    ImageInfo image = input_.image;
    image.fields = fields;
    slot.filter.emplace(device_->device, chain_, image);
  }
  return *slot.filter;
}

Filter& Filters::prepare(FieldOrder fields) {
  return planned(slots_.at(fields != FieldOrder::progressive ? 1 : 0), fields);
}

Filter& Filters::for_frame(const GstBuffer* buffer, const GstVideoInfo& video) {
  const FieldOrder order = fields::order_in(buffer, video);
  const bool is_second = fields::are_single(video)
                             ? !GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_TFF)
                             : order != FieldOrder::progressive;
  Slot& slot = slots_.at(is_second ? 1 : 0);
  Slot& other = slots_.at(is_second ? 0 : 1);
  Filter& filter = planned(slot, order);
  if (std::exchange(slot.frames_missed, 0) > kMostFramesMissed) {
    filter.reset();
  }
  other.frames_missed = std::min(other.frames_missed, kMostFramesMissed) + 1;
  return filter;
}

int Filters::compiles() const {
  int sum = 0;
  for (const Slot& slot : slots_) {
    sum += slot.filter ? slot.filter->compiles() : 0;
  }
  return sum;
}

bool Filters::set_levels(const Chain& chain) {
  for (Slot& slot : slots_) {
    if (slot.filter && !slot.filter->set_levels(chain)) {
      return false;
    }
  }
  chain_ = chain;
  return true;
}

void Filters::reset() {
  for (Slot& slot : slots_) {
    if (slot.filter) {
      slot.filter->reset();
    }
  }
}

} // namespace rowflow::gst
