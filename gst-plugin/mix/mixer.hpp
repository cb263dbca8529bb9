#pragma once

#include "mix/further_input.hpp"
#include "mix/outlet.hpp"

#include <list>

namespace rowflow::gst::mix {

/// `rowflowmix` between start and stop: it finds the frames that belong to each of the main input,
/// and takes them through a `Stream`. Only the source pad's task calls.
class Mixer {
public:
  /// Throws if the chain does not parse or the device cannot be opened.
  Mixer(const Pads& pads, Controls& controls, Outlet& outlet);

  /// For a serialized event. Returns false if the element stops meanwhile.
  bool take_event(GstPad* pad, GstEvent* event);
  bool propose_allocation(GstPad* pad, GstQuery* query);
  /// The upstream of `pad` is about to free its buffers.
  void give_back(GstPad* pad);

  /// Null until each input has had a frame.
  GstCaps* caps_for_downstream();
  bool decide_allocation(GstQuery* query) { return outlet_.decide_allocation(stream_, query); }

  /// In a live pipeline: the running time at which to go on, even if a pad is empty.
  GstClockTime deadline();
  GstFlowReturn aggregate(bool timeout);

private:
  enum class Readiness { ready, waiting, incomplete };

  [[nodiscard]] GstAggregatorPad* main_pad() const { return GST_AGGREGATOR_PAD_CAST(pads_.sink); }
  [[nodiscard]] Time time_of(const GstBuffer* main) const;
  FurtherInput& input_on(GstPad* pad);
  bool take_main_event(GstEvent* event);
  /// Has each further input take its frame for `main`, and then plans for them all.
  Readiness prepare(GstBuffer* main, bool is_overdue);
  [[nodiscard]] bool needs(const FurtherInput& input) const;
  void allow_for_backlog();
  GstFlowReturn push(Owned<GstBuffer> main);

  Pads pads_;
  Controls& controls_;
  Outlet& outlet_;
  Stream stream_;
  std::list<FurtherInput> inputs_;
  FurtherFormats formats_;
  FurtherFrames frames_;
  Owned<GstCaps> caps_; ///< Of the main input, as is the segment.
  GstSegment segment_{};

  /// The main input's next frame is no earlier, so what is due by then can be taken.
  GstClockTimeDiff horizon_ = 0;
  GstClockTimeDiff planned_horizon_ = 0; ///< What that becomes at the deadline.
  GstClockTimeDiff earliest_deadline_ = 0;
  bool is_mains_deadline_ = false;
  bool has_skipped_ = false;
};

} // namespace rowflow::gst::mix
