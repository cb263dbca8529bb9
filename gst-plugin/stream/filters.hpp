#pragma once

#include "caps/frame_layout.hpp"
#include "common/shared_device.hpp"

#include <rowflow/filter.hpp>

#include <array>
#include <optional>

namespace rowflow::gst {

/// The filters of one chain for one stream, with what they have learned from it. Most streams need
/// one. Progressive and interlaced frames each have their own, and so do top and bottom fields that
/// come singly.
class Filters {
public:
  Filters(SharedDevice device, Chain chain, const FrameFormat& input);

  /// Whether they can go on with frames under other caps, as when only the rate has changed.
  [[nodiscard]] bool suit(const SharedDevice& device, const Chain& chain,
                          const FrameFormat& input) const;

  /// Plans one ahead of its first frame. Throws if the chain does not fit such frames.
  Filter& prepare(FieldOrder fields);
  /// The one for the next frame, which has caps that they suit.
  Filter& for_frame(const GstBuffer* buffer, const GstVideoInfo& video);

  [[nodiscard]] int compiles() const;
  /// Returns false if `chain` differs in more than adjustable parameters.
  bool set_levels(const Chain& chain);
  void reset();

private:
  struct Slot {
    std::optional<Filter> filter;
    int frames_missed = 0;
  };

  Filter& planned(Slot& slot, FieldOrder fields);

  SharedDevice device_;
  Chain chain_;
  FrameFormat input_;
  std::array<Slot, 2> slots_; ///< The second is for interlaced frames, or for bottom fields.
};

} // namespace rowflow::gst
