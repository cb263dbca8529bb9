#include "mix/span.hpp"

#include <algorithm>

namespace rowflow::gst::mix {
namespace {

Time running_time_of(GstClockTime position, const GstSegment& segment) {
  guint64 size = 0;
  const int sign = gst_segment_to_running_time_full(&segment, GST_FORMAT_TIME, position, &size);
  return sign != 0 ? Time(sign * static_cast<GstClockTimeDiff>(size)) : std::nullopt;
}

} // namespace

std::optional<Span> span_of(const GstBuffer* buffer, const GstSegment& segment) {
  if (segment.format != GST_FORMAT_TIME || !GST_BUFFER_PTS_IS_VALID(buffer)) {
    return std::nullopt;
  }
  const GstClockTime duration = GST_BUFFER_DURATION_IS_VALID(buffer) ? buffer->duration : 0;
  const Time first = running_time_of(buffer->pts, segment);
  const Time last = running_time_of(buffer->pts + duration, segment);
  if (!first || !last) {
    return std::nullopt;
  }
  const auto [start, end] = std::minmax(*first, *last); // Playback may run backwards.
  const GstClockTimeDiff slack = std::min<GstClockTimeDiff>(GST_MSECOND, (end - start) / 8);
  return Span{start, start - slack, std::max(end - slack, start + 1)};
}

bool is_gap(GstBuffer* buffer) {
  return GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_GAP) && gst_buffer_n_memory(buffer) == 0;
}

} // namespace rowflow::gst::mix
