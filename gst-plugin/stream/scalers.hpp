#pragma once

#include "common/pads.hpp"

#include <rowflow/format.hpp>

#include <list>
#include <memory>

namespace rowflow::gst {

/// The scalers upstream of an element, which pass boxes on with errors. `videoscale` rounds each
/// number down and ignores the borders that it adds, and `nvvidconv` does not scale boxes at all.
/// Only a scaler that boxes are seen to enter counts, since the detector may come after it.
class Scalers {
public:
  /// Finds those before `sink`, as far as a `rowflow` that has already corrected the boxes.
  /// Call `refresh` next.
  explicit Scalers(GstPad* sink);

  /// An element that passes its buffers through leaves their boxes for a later one to correct.
  static void note_passing_through(GstElement* ours, bool passes_through);

  /// Reads their sizes again. What is known of the boxes stays, since those may be on their way.
  void refresh();

  /// Whether `corrected` may change a box.
  [[nodiscard]] bool misplace_boxes() const;
  /// A box that holds all of what `box` held before the scalers.
  [[nodiscard]] Rect corrected(const Rect& box) const;

private:
  struct Seen;

  /// For a scaler that is nearer than those so far.
  void watch(GstPad* sink, GstPad* source);

  std::shared_ptr<Seen> nearest_;
  std::list<PadProbe<GstBuffer>> probes_;
};

} // namespace rowflow::gst
