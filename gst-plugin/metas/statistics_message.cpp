#include "metas/statistics_message.hpp"

#include <array>
#include <string>

namespace rowflow::gst {
namespace {

constexpr std::array kTimeFields{"timestamp", "stream-time", "running-time", "duration"};

/// Every field starts with its operator's name, so no `name=` can reach a time field. Nested
/// structures would do that too, but gst-launch prints them as a thicket of backslashes.
std::string field_name(const Statistic& statistic, const std::string& field) {
  const std::string& kind = statistic.operator_name();
  return kind + (field.empty() || field == kind ? "" : "-" + field) +
         (statistic.name() == kind ? "" : "." + statistic.name());
}

/// Calls `visit(statistic, field, of_channel)` for each field, with a function that gives a
/// channel's entry: a number or a list of them.
template <class Visit> void for_each_field(const Statistics& statistics, const Visit& visit) {
  const std::string unnamed;
  for (const Statistic& statistic : statistics) {
    if (statistic.operator_name() == "histogram") {
      visit(
          statistic, unnamed, [&](int channel) -> auto& { return statistic.integers(channel); });
    } else if (statistic.fields().empty()) {
      visit(
          statistic, unnamed, [&](int channel) -> auto& { return statistic.values(channel); });
    }
    for (const std::string& field : statistic.fields()) {
      visit(statistic, field, [&](int channel) { return statistic.value(field, channel); });
    }
  }
}

GValue blank_of(GType type) {
  GValue value = G_VALUE_INIT;
  g_value_init(&value, type);
  return value;
}

GValue blank_like(std::uint64_t /*count*/) { return blank_of(G_TYPE_UINT64); }
GValue blank_like(double /*number*/) { return blank_of(G_TYPE_DOUBLE); }

template <class Number> GValue blank_like(const std::vector<Number>& list) {
  GValue array = blank_of(GST_TYPE_ARRAY);
  const GValue zero = blank_like(Number{});
  for (std::size_t index = 0; index < list.size(); ++index) {
    GValue entry = zero; // A number's GValue owns nothing.
    gst_value_array_append_and_take_value(&array, &entry);
  }
  return array;
}

/// GStreamer hands out values only as constants, but nobody else has these yet.
void collect_numbers(const GValue* value, std::vector<GValue*>& numbers) {
  if (G_VALUE_TYPE(value) != GST_TYPE_ARRAY) {
    numbers.push_back(const_cast<GValue*>(value));
    return;
  }
  const guint size = gst_value_array_get_size(value);
  for (guint index = 0; index < size; ++index) {
    collect_numbers(gst_value_array_get_value(value, index), numbers);
  }
}

using NextNumber = std::vector<GValue*>::const_iterator;

void write(NextNumber& next, std::uint64_t count) { g_value_set_uint64(*next++, count); }
void write(NextNumber& next, double number) { g_value_set_double(*next++, number); }

template <class Number> void write(NextNumber& next, const std::vector<Number>& list) {
  for (const Number number : list) {
    write(next, number);
  }
}

} // namespace

BlankMessage::BlankMessage(const Statistics& like) : body_(gst_structure_new_empty("rowflow")) {
  for (const char* field : kTimeFields) {
    gst_structure_set(body_.get(), field, G_TYPE_UINT64, GST_CLOCK_TIME_NONE, nullptr);
  }
  for_each_field(
      like, [&](const Statistic& statistic, const std::string& field, const auto& of_channel) {
        GValue array = blank_of(GST_TYPE_ARRAY);
        for (int channel = 0; channel < statistic.channels(); ++channel) {
          GValue entry = blank_like(of_channel(channel));
          gst_value_array_append_and_take_value(&array, &entry);
        }
        gst_structure_take_value(body_.get(), field_name(statistic, field).c_str(), &array);
      });
  // Only now do the fields stay where they are.
  for (int field = 0; field < gst_structure_n_fields(body_.get()); ++field) {
    const char* name = gst_structure_nth_field_name(body_.get(), field);
    collect_numbers(gst_structure_get_value(body_.get(), name), numbers_);
  }
}

Owned<GstStructure> BlankMessage::fill(const Statistics& statistics, const GstBuffer* frame,
                                       const GstSegment& segment) && {
  auto next = numbers_.cbegin();
  const GstClockTime timestamp = GST_BUFFER_PTS(frame);
  const bool timed = segment.format == GST_FORMAT_TIME;
  const std::array<GstClockTime, kTimeFields.size()> times{
      timestamp,
      timed ? gst_segment_to_stream_time(&segment, GST_FORMAT_TIME, timestamp)
            : GST_CLOCK_TIME_NONE,
      timed ? gst_segment_to_running_time(&segment, GST_FORMAT_TIME, timestamp)
            : GST_CLOCK_TIME_NONE,
      GST_BUFFER_DURATION(frame)};
  for (const GstClockTime time : times) {
    write(next, time);
  }
  for_each_field(statistics, [&](const Statistic& statistic, const std::string& /*field*/,
                                 const auto& of_channel) {
    for (int channel = 0; channel < statistic.channels(); ++channel) {
      write(next, of_channel(channel));
    }
  });
  return std::move(body_);
}

} // namespace rowflow::gst
