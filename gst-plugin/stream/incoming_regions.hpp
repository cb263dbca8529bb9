#pragma once

#include "stream/plan.hpp"
#include "stream/renegotiations.hpp"
#include "stream/scalers.hpp"

#include <gst/base/gstbasetransform.h>

#include <vector>

namespace rowflow::gst {

/// The regions that come with a stream's buffers: what `pixelate` is to hide, and where their metas
/// go. Callers hold the sink pad's stream lock.
class IncomingRegions {
public:
  explicit IncomingRegions(GstBaseTransform* element)
      : element_(element), scalers_(element->sinkpad) {}

  /// Upstream has started anew or renegotiated, and may now lose or scale the regions.
  void follow_upstream();
  /// The same, for a notice of `Renegotiations`.
  void take_notice();

  /// Those of `input`, in the pixels of its picture. Null if the plan takes none, or until the
  /// stream has shown that regions arrive: a buffer with none may have lost them on the way.
  const std::vector<Rect>* to_hide(const Plan& plan, GstBuffer* input);

  /// Moves the boxes that `output` has copied from `input` to where their pixels went.
  void move_metas(const Plan& plan, GstBuffer* input, GstBuffer* output) const;

private:
  GstBaseTransform* element_;
  Scalers scalers_;
  Renegotiations renegotiations_;
  std::vector<Rect> read_;
  std::vector<Rect> regions_; ///< Of the last frame that a detector looked at.
  bool do_arrive_ = false;
  bool has_warned_ = false;
};

} // namespace rowflow::gst
