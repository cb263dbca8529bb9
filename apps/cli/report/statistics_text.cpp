#include "common/text.hpp"
#include "report/statistics.hpp"

#include <numeric>

namespace rowflow::cli {
namespace {

constexpr std::size_t kMostRows = 16;
constexpr int kLabelWidth = 13;
constexpr int kChartWidth = 66;
constexpr int kFieldWidth = 16;
constexpr int kDigits = 6;

using Values = std::vector<double>;

std::vector<const char*> titles_of(const Statistic& statistic, const char* only) {
  return statistic.channels() == 1 ? std::vector{only} : std::vector{"red", "green", "blue"};
}

std::string trimmed_line(const std::string& line) {
  return line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
}

/// A line for each field and a column for each channel. A single number shares the name's line.
std::string table(const Statistic& statistic) {
  const std::vector<std::string>& fields = statistic.fields();
  std::string text = concat("  ", statistic.name(), ':');
  if (fields.size() == 1 && statistic.channels() == 1) {
    return concat(text, ' ', number_text(statistic.values().front(), kDigits), '\n');
  }
  text += '\n';
  if (statistic.channels() > 1) {
    text += std::string(kLabelWidth, ' ');
    for (const char* title : titles_of(statistic, "")) {
      text += concat(std::setw(kFieldWidth), title);
    }
    text += '\n';
  }
  for (const std::string& field : fields) {
    text += concat(std::setw(kLabelWidth), field);
    for (int channel = 0; channel < statistic.channels(); ++channel) {
      text += concat(std::setw(kFieldWidth), number_text(statistic.value(field, channel), kDigits));
    }
    text += '\n';
  }
  return text;
}

/// What one bar shows of each `group` of values.
Values merged(const Values& values, std::size_t group, bool averages) {
  Values bars;
  for (std::size_t first = 0; first < values.size(); first += group) {
    const std::size_t count = std::min(group, values.size() - first);
    const double sum = std::accumulate(&values[first], &values[first] + count, 0.0);
    bars.push_back(averages ? sum / static_cast<double>(count) : sum);
  }
  return bars;
}

std::string bar(int length, int width) {
  return std::string(length, '#') + std::string(width - length, ' ');
}

/// Neighbouring bins are summed. A profile's sums are averaged, so that a short last group does
/// not look dark.
std::string bar_chart(const Statistic& statistic) {
  const bool has_bins = statistic.operator_name() == "histogram";
  const std::size_t length = statistic.values().size();
  const std::size_t group = (length + kMostRows - 1) / kMostRows;
  std::vector<Values> channels;
  Scale scale;
  int number_width = 7;
  for (int channel = 0; channel < statistic.channels(); ++channel) {
    scale.include(channels.emplace_back(merged(statistic.values(channel), group, !has_bins)));
    for (const double value : channels.back()) {
      number_width = std::max<int>(number_width, number_text(value, kDigits).size() + 2);
    }
  }
  const int bar_width = std::max(kChartWidth / statistic.channels() - number_width - 1, 0);

  std::string line = concat(std::setw(kLabelWidth), has_bins ? "bins" : "at");
  for (const char* title : titles_of(statistic, has_bins ? "count" : "sum")) {
    line += concat(std::setw(number_width), title, ' ', bar(0, bar_width));
  }
  std::string text =
      concat("  ", statistic.name(), ": ",
             has_bins ? counted(length, "bin", "bins") : counted(length, "sum", "sums"),
             has_bins || group == 1 ? "" : concat(", averaged in groups of ", group), '\n',
             trimmed_line(line));

  for (std::size_t first = 0; first < length; first += group) {
    const std::size_t last = std::min(first + group, length) - 1;
    line = concat(std::setw(kLabelWidth), first == last ? concat(first) : concat(first, '-', last));
    for (const Values& bars : channels) {
      const double value = bars[first / group];
      line += concat(std::setw(number_width), number_text(value, kDigits), ' ',
                     bar(scale.steps_to(value, bar_width), bar_width));
    }
    text += trimmed_line(line);
  }
  return text;
}

} // namespace

std::string statistic_text(const Statistic& statistic) {
  return statistic.fields().empty() ? bar_chart(statistic) : table(statistic);
}

} // namespace rowflow::cli
