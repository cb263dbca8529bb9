#pragma once

#include "common/pads.hpp"

#include <list>

namespace rowflow::gst {

/// An element that starts to flip or crop, and so to drop boxes, asks for new buffers. That query
/// ends at the next element that makes its own. So each one further upstream is turned into an
/// event, which reaches our sink pad in order with the frames.
class Renegotiations {
public:
  /// Watches the pads that carry raw video to `sink`, in place of any earlier ones.
  void watch(GstPad* sink);

  static bool is_notice_for(GstPad* sink, GstEvent* event);

private:
  std::list<PadProbe<GstQuery>> probes_;
};

} // namespace rowflow::gst
