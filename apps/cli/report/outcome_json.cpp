#include "common/text.hpp"
#include "report/outcome.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

namespace rowflow::cli {
namespace {

using nlohmann::json;

/// File names need not be UTF-8, and JSON must be.
std::string line_of(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace) + '\n';
}

double to_the_microsecond(double milliseconds) { return std::round(milliseconds * 1000) / 1000; }

/// What is not finite prints as null.
json json_of(double value) { return is_whole(value) ? json(std::llround(value)) : json(value); }

/// An entry for each channel: its list, or its one value. Several fields have such entries each.
json json_of(const Statistic& statistic) {
  const std::vector<std::string>& fields = statistic.fields();
  json all;
  for (int channel = 0; channel < statistic.channels(); ++channel) {
    json values;
    for (const double value : statistic.values(channel)) {
      values.push_back(json_of(value));
    }
    if (fields.size() <= 1) {
      all.push_back(fields.empty() ? values : values.front());
    } else {
      for (std::size_t i = 0; i < fields.size(); ++i) {
        all[fields[i]].push_back(values[i]);
      }
    }
  }
  return all;
}

json json_of(const Statistics& statistics) {
  json all = json::object();
  for (const Statistic& statistic : statistics) {
    all[statistic.name()] = json_of(statistic);
  }
  return all;
}

json json_of(const Timing& timing) {
  return {{"load_ms", to_the_microsecond(timing.load)},
          {"plan_ms", to_the_microsecond(timing.plan)},
          {"run_ms", to_the_microsecond(timing.run)},
          {"save_ms", to_the_microsecond(timing.save)},
          {"runs", timing.runs},
          {"compiles", timing.compiles},
          {"launches", timing.report.launches},
          {"copies", timing.report.copies}};
}

json json_of(const Result& result) {
  json all{{"width", result.info.width},
           {"height", result.info.height},
           {"format", std::string(to_string(result.info.format))}};
  if (result.info.bits > 0) {
    all["bits"] = result.info.bits;
  }
  if (const std::optional<TensorInfo>& tensor = result.tensor) {
    all["width"] = tensor->width;
    all["height"] = tensor->height;
    all["format"] = "tensor";
    all["tensor"] = {{"shape", shape_of(*tensor)},
                     {"layout", layout_name(*tensor)},
                     {"type", type_name(*tensor)}};
  }
  if (!result.path.empty()) {
    all["output"] = result.path;
  }
  return all;
}

json json_of(const Result& result, const Device& device, const Statistics& statistics) {
  json line = json_of(result);
  line["backend"] = std::string(to_string(device.backend()));
  line["statistics"] = json_of(statistics);
  return line;
}

} // namespace

std::string to_json(const Outcome& outcome, const Device& device) {
  json line = json_of(outcome.results.front(), device, outcome.statistics);
  line["input"] = outcome.input;
  for (const PortArgument& input : outcome.further_inputs) {
    line["inputs"][input.name] = input.value;
  }
  for (const Result& result : outcome.results) {
    if (!result.name.empty()) {
      line["outputs"][result.name] = json_of(result);
    }
  }
  if (outcome.verified) {
    line["verified"] = true;
  }
  if (outcome.timing) {
    line["time"] = json_of(*outcome.timing);
  }
  return line_of(line);
}

std::string to_json(const StreamedFrame& frame, const Device& device) {
  json line = json_of(Result{"", "", frame.info, std::nullopt}, device, frame.statistics);
  line[frame.is_endless ? "row" : "frame"] = frame.number;
  return line_of(line);
}

std::string failure_to_json(const std::string& input, const std::string& message) {
  return line_of({{"input", input}, {"error", message}});
}

} // namespace rowflow::cli
