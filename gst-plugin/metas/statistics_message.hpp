#pragma once

#include "common/handles.hpp"

#include <rowflow/statistics.hpp>

#include <vector>

namespace rowflow::gst {

/// The body of a `rowflow` element message, without its numbers. Making its arrays and finding
/// their entries takes longer than a GPU takes over a frame, so that is done meanwhile.
class BlankMessage {
public:
  /// With the fields and the lengths of `like`.
  explicit BlankMessage(const Statistics& like);

  [[nodiscard]] Owned<GstStructure> fill(const Statistics& statistics, const GstBuffer* frame,
                                         const GstSegment& segment) &&;

private:
  Owned<GstStructure> body_;
  std::vector<GValue*> numbers_; ///< Into `body_`: the times, then the statistics in order.
};

} // namespace rowflow::gst
