#include "element/continuous.hpp"

#include "common/log.hpp"
#include "element/element.hpp"
#include "stream/bus.hpp"

#include <algorithm>
#include <utility>

namespace rowflow::gst::continuous {
namespace {

gboolean forward(GstBaseTransform* self, Owned<GstEvent> event) {
  return parent_class()->sink_event(self, event.release());
}

/// Null if none is finished. The events before it go downstream, and only then does the base class
/// learn of a new segment, so that a strip's message has the times of its own.
Owned<GstBuffer> next_strip(GstBaseTransform* self) {
  while (std::optional<Backlog::Item> item = state(self).stream->backlog().pop_ready()) {
    if (item->strip) {
      report_statistics(&self->element, self->segment, item->statistics, item->strip.get());
      return std::move(item->strip);
    }
    forward(self, std::move(item->event));
  }
  return nullptr;
}

/// After these, no rows that adjoin the last are to come.
bool ends_image(const GstEvent* event) {
  switch (GST_EVENT_TYPE(event)) {
  case GST_EVENT_EOS:
  case GST_EVENT_GAP:
  case GST_EVENT_SEGMENT_DONE:
  case GST_EVENT_STREAM_GROUP_DONE:
  case GST_EVENT_STREAM_START:
    return true;
  default:
    return false;
  }
}

gboolean stop_flushing(GstBaseTransform* self, Owned<GstEvent> flush_stop) {
  Stream& stream = *state(self).stream;
  std::vector<Owned<GstEvent>> held = stream.backlog().clear();
  guarded(&self->element, [&] { stream.forget_image(); });
  const gboolean result = forward(self, std::move(flush_stop));
  // These outlast a flush, and upstream will not send them again.
  for (Owned<GstEvent>& event : held) {
    if (GST_EVENT_IS_STICKY(event.get()) && GST_EVENT_TYPE(event.get()) != GST_EVENT_SEGMENT) {
      forward(self, std::move(event));
    }
  }
  return result;
}

} // namespace

GstFlowReturn push_backlog(GstBaseTransform* self) {
  return guarded(&self->element, GST_FLOW_ERROR, [&] {
    GstFlowReturn result = GST_FLOW_OK;
    while (Owned<GstBuffer> strip = next_strip(self)) {
      const GstFlowReturn flow = gst_pad_push(self->srcpad, strip.release());
      result = result == GST_FLOW_OK ? flow : result;
    }
    return result;
  });
}

void drain(GstBaseTransform* self) {
  Stream& stream = *state(self).stream;
  const bool ended = guarded(&self->element, [&] { stream.end_image(); });
  // An event cannot return this to the source, which would report it.
  if (const GstFlowReturn flow = push_backlog(self); flow == GST_FLOW_NOT_NEGOTIATED) {
    GST_ELEMENT_FLOW_ERROR(self, flow);
  }
  if (!ended) {
    stream.backlog().clear();
  }
}

void update_latency(GstBaseTransform* self, const GstBuffer* input) {
  const GstVideoInfo& video = plan(self)->input().video;
  const int lag = plan(self)->lag();
  GstClockTime latency = 0;
  if (video.fps_n > 0) {
    latency = gst_util_uint64_scale_int_ceil(lag * GST_SECOND, video.fps_d, video.fps_n);
  } else if (lag > 0 && GST_BUFFER_DURATION_IS_VALID(input)) {
    // The longest so far, or each strip would have the pipeline work out its latency again.
    latency = std::max(state(self).latency.load(), lag * GST_BUFFER_DURATION(input));
  } else if (lag > 0) {
    return;
  }
  if (state(self).latency.exchange(latency) != latency) {
    gst_element_post_message(&self->element, gst_message_new_latency(GST_OBJECT_CAST(self)));
  }
}

GstFlowReturn generate_output(GstBaseTransform* self, GstBuffer** output) {
  if (plan(self) == nullptr || !plan(self)->joins_strips()) {
    return parent_class()->generate_output(self, output);
  }
  return guarded(&self->element, GST_FLOW_ERROR, [&] {
    if (const Owned<GstBuffer> input{std::exchange(self->queued_buf, nullptr)}) {
      GstBuffer* blank = nullptr;
      const GstFlowReturn flow =
          GST_BASE_TRANSFORM_GET_CLASS(self)->prepare_output_buffer(self, input.get(), &blank);
      if (flow != GST_FLOW_OK) {
        return flow;
      }
      state(self).stream->feed(input.get(), Owned<GstBuffer>(blank));
    }
    *output = next_strip(self).release();
    return GST_FLOW_OK;
  });
}

gboolean sink_event(GstBaseTransform* self, Owned<GstEvent> event) {
  // Only serialized events come with the stream lock.
  if (!GST_EVENT_IS_SERIALIZED(event.get()) || !state(self).stream) {
    return forward(self, std::move(event));
  }
  if (GST_EVENT_TYPE(event.get()) == GST_EVENT_FLUSH_STOP) {
    return stop_flushing(self, std::move(event));
  }
  if (ends_image(event.get())) {
    drain(self);
  }
  Backlog& backlog = state(self).stream->backlog();
  if (backlog.empty()) {
    return forward(self, std::move(event));
  }
  return guarded(&self->element, [&] { backlog.add(std::move(event)); });
}

gboolean query(GstBaseTransform* self, GstPadDirection direction, GstQuery* query) {
  if (parent_class()->query(self, direction, query) == FALSE) {
    return FALSE;
  }
  if (GST_QUERY_TYPE(query) == GST_QUERY_LATENCY && direction == GST_PAD_SRC) {
    gboolean is_live = FALSE;
    GstClockTime least = 0;
    GstClockTime most = 0;
    gst_query_parse_latency(query, &is_live, &least, &most);
    const GstClockTime ours = state(self).latency;
    gst_query_set_latency(query, is_live, least + ours,
                          GST_CLOCK_TIME_IS_VALID(most) ? most + ours : most);
  }
  return TRUE;
}

} // namespace rowflow::gst::continuous
