#include "mix/mixer.hpp"

#include "element/shared.hpp"
#include "mix/input_pads.hpp"

#include <rowflow/error.hpp>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace rowflow::gst::mix {
namespace {

using Status = FurtherInput::Status;

/// What the base class queues on each pad in a live pipeline.
constexpr guint kQueuedBuffers = 2;
/// Time enough for an upstream thread that was blocked to hand over its next buffer.
constexpr GstClockTimeDiff kHandOver = 2 * GST_MSECOND;

void watch_upstream(IncomingRegions& regions, GstPad* pad, GstEvent* event) {
  if (GST_EVENT_TYPE(event) == GST_EVENT_STREAM_START) {
    regions.follow_upstream();
  } else if (Renegotiations::is_notice_for(pad, event)) {
    regions.take_notice();
  }
}

GstCaps* caps_in(GstEvent* event) {
  GstCaps* caps = nullptr;
  gst_event_parse_caps(event, &caps);
  return caps;
}

} // namespace

Mixer::Mixer(const Pads& pads, Controls& controls, Outlet& outlet)
    : pads_(pads), controls_(controls), outlet_(outlet),
      stream_(pads, controls, [pad = pads.sink](const Plan& plan, const Plan* previous) {
        if (previous != nullptr && previous->input().image.packing != plan.input().image.packing) {
          gst_pad_push_event(pad, gst_event_new_reconfigure());
        }
      }) {
  gst_segment_init(&segment_, GST_FORMAT_UNDEFINED);
}

// Events and queries

FurtherInput& Mixer::input_on(GstPad* pad) {
  const std::string name = input_of(pad);
  for (FurtherInput& input : inputs_) {
    if (input.name() == name) {
      input.attach(pad);
      return input;
    }
  }
  return inputs_.emplace_back(pads_.element, pad, controls_);
}

bool Mixer::take_event(GstPad* pad, GstEvent* event) {
  if (pad == pads_.sink) {
    return take_main_event(event);
  }
  FurtherInput& input = input_on(pad);
  watch_upstream(input.regions(), pad, event);
  if (GST_EVENT_TYPE(event) == GST_EVENT_CAPS) {
    input.set_caps(caps_in(event));
  } else if (GST_EVENT_TYPE(event) == GST_EVENT_SEGMENT) {
    input.set_segment(event);
  }
  return true;
}

bool Mixer::take_main_event(GstEvent* event) {
  watch_upstream(stream_.regions(), pads_.sink, event);
  switch (GST_EVENT_TYPE(event)) {
  case GST_EVENT_CAPS:
    if (!caps_ && !await_links(pads_, *controls_.chains.current()->chain)) {
      return false;
    }
    for (const Owned<GstPad>& pad : sink_pads(pads_.element)) {
      if (pad.get() != pads_.sink) {
        input_on(pad.get());
      }
    }
    caps_.reset(gst_caps_ref(caps_in(event)));
    return true;
  case GST_EVENT_SEGMENT:
    gst_event_copy_segment(event, &segment_);
    if (take_flush(pads_.sink)) {
      stream_.forget_image();
      horizon_ = earliest_deadline_ = 0;
    }
    break;
  case GST_EVENT_EOS:
    // The base class would first wait for something to come on every other pad.
    if (!outlet_.has_caps()) {
      return true;
    }
    break;
  case GST_EVENT_STREAM_START: // The base class starts a stream of its own,
  case GST_EVENT_GAP:          // and queues a buffer for this.
    return true;
  default:
    break;
  }
  if (!Renegotiations::is_notice_for(pads_.sink, event)) {
    outlet_.send(Owned<GstEvent>(gst_event_ref(event)));
  }
  return true;
}

void Mixer::give_back(GstPad* pad) {
  pad == pads_.sink ? stream_.release_inputs() : input_on(pad).give_back(stream_);
}

bool Mixer::propose_allocation(GstPad* pad, GstQuery* query) {
  GstCaps* caps = nullptr;
  gst_query_parse_allocation(query, &caps, nullptr);
  if (caps == nullptr) {
    return false;
  }
  give_back(pad);
  // An element that changes its mind asks, even if its caps stay.
  if (pad != pads_.sink) {
    input_on(pad).regions().follow_upstream();
    return stream_.propose_allocation(FrameFormat(caps), kQueuedBuffers + 1, query);
  }
  stream_.regions().follow_upstream();
  return stream_.propose_allocation(FrameFormat(caps, *controls_.chains.current()->chain),
                                    kQueuedBuffers, query);
}

GstCaps* Mixer::caps_for_downstream() {
  const Owned<GstBuffer> main(gst_aggregator_pad_peek_buffer(main_pad()));
  if (main && !is_gap(main.get())) {
    prepare(main.get(), false);
  }
  if (stream_.plan() == nullptr) {
    return nullptr;
  }
  stream_.follow_downstream();
  return stream_.plan()->output_caps();
}

// Time

Time Mixer::time_of(const GstBuffer* main) const {
  const std::optional<Span> span = span_of(main, segment_);
  return span ? Time(span->start) : std::nullopt;
}

GstClockTime Mixer::deadline() {
  constexpr GstClockTime kAtOnce = 0;
  is_mains_deadline_ = false;
  planned_horizon_ = horizon_;
  const Owned<GstBuffer> main(gst_aggregator_pad_peek_buffer(main_pad()));
  const Time time = main ? time_of(main.get()) : horizon_;
  const auto any_is = [&](Status status) {
    return std::any_of(inputs_.begin(), inputs_.end(),
                       [&](const FurtherInput& input) { return input.look(time) == status; });
  };
  if (any_is(Status::due) || gst_aggregator_pad_is_eos(main_pad()) ||
      (main && (is_gap(main.get()) || !any_is(Status::awaited)))) {
    return kAtOnce;
  }
  if (main) {
    is_mains_deadline_ = true;
    return std::max(time.value_or(0), earliest_deadline_);
  }
  // The other inputs flow on while the main one stalls.
  Time first;
  for (const FurtherInput& input : inputs_) {
    if (const Time start = input.next_start(); start && (!first || *start < *first)) {
      first = start;
    }
  }
  planned_horizon_ = first.value_or(horizon_);
  return first ? static_cast<GstClockTime>(*first) : GST_CLOCK_TIME_NONE;
}

// A pad queues few buffers. If the element is late itself, those that wait upstream would otherwise
// count as late too, and a fast input would fall ever further behind.
void Mixer::allow_for_backlog() {
  const GstClockTime latency = gst_aggregator_get_latency(GST_AGGREGATOR_CAST(pads_.element));
  const Owned<GstObject> clock(GST_OBJECT_CAST(gst_element_get_clock(pads_.element)));
  if (clock && GST_CLOCK_TIME_IS_VALID(latency)) {
    earliest_deadline_ = std::max<GstClockTimeDiff>(
        0, kHandOver + GST_CLOCK_DIFF(gst_element_get_base_time(pads_.element) + latency,
                                      gst_clock_get_time(GST_CLOCK_CAST(clock.get()))));
  }
}

// Frames

bool Mixer::needs(const FurtherInput& input) const {
  const std::vector<std::string> names = controls_.chains.current()->chain->inputs();
  return std::count(names.begin(), names.end(), input.name()) > 0;
}

Mixer::Readiness Mixer::prepare(GstBuffer* main, bool is_overdue) {
  if (!caps_) {
    throw Error(ErrorCode::invalid_argument, "a buffer came on sink before its caps");
  }
  const Time time = time_of(main);
  Readiness readiness = Readiness::ready;
  for (FurtherInput& input : inputs_) {
    const bool has_advanced = input.advance(time);
    const Status status = input.look(time);
    if (status == Status::due || (status == Status::awaited && (has_advanced || !is_overdue))) {
      if (has_advanced) {
        allow_for_backlog();
      }
      readiness = Readiness::waiting;
    } else if (!input.has_frame() && needs(input)) {
      if (status == Status::ended) {
        throw Error(ErrorCode::invalid_argument,
                    "the stream on sink_" + input.name() + " ended before its first frame");
      }
      readiness = readiness == Readiness::ready ? Readiness::incomplete : readiness;
    }
  }
  if (readiness != Readiness::ready) {
    return readiness;
  }

  formats_.clear();
  frames_.clear();
  for (FurtherInput& input : inputs_) {
    if (input.has_had_frame()) {
      formats_.push_back(input.format());
      frames_.push_back(input.frame());
    }
  }
  stream_.set_input_caps(caps_.get(), formats_);
  stream_.follow_surface(main);
  stream_.update_chain();
  return readiness;
}

GstFlowReturn Mixer::aggregate(bool timeout) {
  Owned<GstBuffer> main(gst_aggregator_pad_peek_buffer(main_pad()));
  if (!main) {
    if (gst_aggregator_pad_is_eos(main_pad())) {
      return GST_FLOW_EOS;
    }
    horizon_ = timeout ? planned_horizon_ : horizon_;
    for (FurtherInput& input : inputs_) {
      input.advance(horizon_);
    }
    return GST_AGGREGATOR_FLOW_NEED_DATA;
  }

  const bool has_frame = !is_gap(main.get());
  const Readiness readiness =
      has_frame ? prepare(main.get(), timeout && is_mains_deadline_) : Readiness::incomplete;
  if (readiness == Readiness::waiting) {
    return GST_AGGREGATOR_FLOW_NEED_DATA;
  }
  gst_aggregator_pad_drop_buffer(main_pad());
  const std::optional<Span> span = span_of(main.get(), segment_);
  horizon_ = span ? std::max<GstClockTimeDiff>(span->expiry, 0) : horizon_;
  for (FurtherInput& input : inputs_) {
    if (!has_frame && span) {
      input.advance(span->start);
    }
    input.end_frame();
  }
  if (readiness == Readiness::ready) {
    return push(std::move(main));
  }
  if (has_frame) {
    controls_.counters.add(&Stats::dropped);
    has_skipped_ = true;
  }
  if (span) {
    outlet_.send(Owned<GstEvent>(gst_event_new_gap(main->pts, main->duration)));
  }
  return GST_FLOW_OK;
}

GstFlowReturn Mixer::push(Owned<GstBuffer> main) {
  if (!outlet_.follow(stream_)) {
    return GST_PAD_IS_FLUSHING(pads_.source) ? GST_FLOW_FLUSHING : GST_FLOW_NOT_NEGOTIATED;
  }
  GstBuffer* input = main.get(); // `main` or `output` keeps it.
  Owned<GstBuffer> output = outlet_.output_for(stream_, main);
  if (!output) {
    return GST_FLOW_OK; // Any other answer would stop the pads that are not being flushed.
  }
  if (std::exchange(has_skipped_, false)) {
    GST_BUFFER_FLAG_SET(output.get(), GST_BUFFER_FLAG_DISCONT);
  }
  std::optional<BlankMessage> message =
      stream_.process(input, stream_.plan()->passes_through() ? nullptr : output.get(), frames_);
  main.reset();
  report_statistics(pads_.element, segment_, stream_.plan()->statistics(), output.get(),
                    std::move(message));
  return gst_aggregator_finish_buffer(GST_AGGREGATOR_CAST(pads_.element), output.release());
}

} // namespace rowflow::gst::mix
