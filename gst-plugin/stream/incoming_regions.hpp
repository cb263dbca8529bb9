#pragma once

#include "stream/plan.hpp"
#include "stream/renegotiations.hpp"
#include "stream/scalers.hpp"

#include <vector>

namespace rowflow::gst {

/// The regions that come with a stream's buffers: what `pixelate` is to hide, and where their metas
/// go. Only the streaming thread calls.
class IncomingRegions {
public:
  IncomingRegions(GstElement* element, GstPad* sink)
      : element_(element), sink_(sink), scalers_(sink) {}

  /// Upstream has started anew or renegotiated, and may now lose or scale the regions.
  void follow_upstream();
  /// The same, for a notice of `Renegotiations`.
  void take_notice();

  /// Those of `input`, in the pixels of its picture. Null until the stream has shown that regions
  /// arrive: a buffer with none may have lost them on the way.
  const std::vector<Rect>* read(GstBuffer* input, const GstVideoInfo& video);
  /// Those of the main input and of the further ones, as far as the plan takes them. Null if it
  /// takes none, or if an input that it hides has yet to show that they arrive.
  const std::vector<Rect>* to_hide(const Plan& plan, GstBuffer* input,
                                   const FurtherFrames& further);

  /// Moves the boxes that `output` has copied from `input` to where their pixels went.
  void move_metas(const Plan& plan, GstBuffer* input, GstBuffer* output) const;

private:
  const std::vector<Rect>* joined(const Plan& plan, const std::vector<Rect>* main,
                                  const FurtherFrames& further);

  GstElement* element_;
  GstPad* sink_;
  Scalers scalers_;
  Renegotiations renegotiations_;
  std::vector<Rect> read_;
  std::vector<Rect> regions_; ///< Of the last frame that a detector looked at.
  std::vector<Rect> of_all_inputs_;
  bool do_arrive_ = false;
  bool has_warned_ = false;
};

} // namespace rowflow::gst
