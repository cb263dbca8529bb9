#pragma once

#include "mix/span.hpp"
#include "stream/stream.hpp"

#include <gst/base/gstaggregator.h>

#include <optional>
#include <string>
#include <vector>

namespace rowflow::gst::mix {

/// One pad besides the main one, and the frame that is current on it. That frame outlasts the
/// pad's stream, and the pad. Only the streaming thread calls.
class FurtherInput {
public:
  /// How things stand for a frame of the main input.
  enum class Status {
    due,     ///< The pad has a buffer to be taken first.
    current, ///< The frame that is held is the one for that time.
    awaited, ///< A better one may yet come.
    none,    ///< There is none for that time.
    ended,   ///< There will never be one.
  };

  FurtherInput(GstElement* element, GstPad* pad, Controls& controls);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// The pad may have been released and requested again.
  void attach(GstPad* pad);

  /// These hold for the buffers that follow.
  void set_caps(GstCaps* caps);
  void set_segment(GstEvent* event);
  [[nodiscard]] IncomingRegions& regions() { return *regions_; }
  /// Upstream is about to free its buffers, so the frame is copied.
  void give_back(Stream& stream);

  [[nodiscard]] Status look(Time time) const;
  /// Takes all that is due. Returns whether there was any.
  bool advance(Time time);
  /// Of the buffer that waits on the pad.
  [[nodiscard]] Time next_start() const;
  /// A frame of the main input has gone through.
  void end_frame() { has_taken_ = false; }

  /// Whether one has come since the last flush, or is all that there will be.
  [[nodiscard]] bool has_frame() const { return format_ && (!is_stale_ || has_ended()); }
  [[nodiscard]] bool has_had_frame() const { return format_.has_value(); }
  /// These two need that.
  [[nodiscard]] FurtherFormat format() const { return {name_, format_->image, format_->kind}; }
  [[nodiscard]] FurtherFrame frame();

private:
  [[nodiscard]] GstAggregatorPad* pad() const { return GST_AGGREGATOR_PAD_CAST(pad_.get()); }
  [[nodiscard]] bool has_ended() const;
  void take(Owned<GstBuffer> buffer);

  GstElement* element_;
  Controls& controls_;
  std::string name_;
  Owned<GstPad> pad_;
  GstSegment segment_{};
  Owned<GstCaps> caps_;
  std::optional<FrameFormat> next_format_;
  std::optional<IncomingRegions> regions_;

  std::optional<FrameFormat> format_; ///< Of the frame that is held, in `buffer_` or in `copy_`.
  Owned<GstBuffer> buffer_;
  SharedDevice copy_device_;
  std::optional<Image> copy_;
  std::optional<std::vector<Rect>> boxes_;
  Time expiry_; ///< Of the last frame or gap.
  bool is_stale_ = false;
  bool has_taken_ = false; ///< With no timestamps, each frame of the main input takes one.
  Imports imports_;        ///< Last, since undoing an import reads its surface.
};

} // namespace rowflow::gst::mix
