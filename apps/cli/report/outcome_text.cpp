#include "common/text.hpp"
#include "report/outcome.hpp"
#include "report/statistics.hpp"

namespace rowflow::cli {
namespace {

std::string step_line(const char* step, double milliseconds, const std::string& remark = {}) {
  return concat("  ", step, std::setw(11), with_decimals(milliseconds, 3), " ms",
                remark.empty() ? "" : "  ", remark, '\n');
}

std::string timing_lines(const Timing& timing, bool on_gpu, bool saved) {
  const std::string plan_remark =
      on_gpu || timing.compiles > 0
          ? counted(timing.compiles, "kernel compiled", "kernels compiled")
          : "";
  std::string run_remark = timing.runs > 1 ? concat("median of ", timing.runs, " runs") : "1 run";
  if (on_gpu) {
    run_remark += concat("; ", counted(timing.report.launches, "launch", "launches"), ", ",
                         counted(timing.report.copies, "copy", "copies"));
  }
  return step_line("load", timing.load) + step_line("plan", timing.plan, plan_remark) +
         step_line("run ", timing.run, run_remark) + (saved ? step_line("save", timing.save) : "");
}

std::string shape_text(const Result& result) {
  return result.tensor ? describe(*result.tensor) : describe(result.info);
}

std::string statistics_lines(const Statistics& statistics) {
  std::string text;
  for (const Statistic& statistic : statistics) {
    text += statistic_text(statistic);
  }
  return text;
}

} // namespace

std::string to_text(const Outcome& outcome, const Device& device) {
  const Result& main = outcome.results.front();
  const bool saved = !main.path.empty() || outcome.results.size() > 1;
  std::string text =
      concat(outcome.input, main.path.empty() ? " (no output file)" : " -> " + main.path, ": ",
             shape_text(main), " on ", describe(device), '\n');
  for (const PortArgument& input : outcome.further_inputs) {
    text += concat("  input(", input.name, ") <- ", input.value, '\n');
  }
  for (const Result& result : outcome.results) {
    if (!result.name.empty()) {
      text +=
          concat("  output(", result.name, ") -> ", result.path, ": ", shape_text(result), '\n');
    }
  }
  if (outcome.verified) {
    text += device.backend() == Backend::reference
                ? "  verified, but only against itself: the reference is the back end in use\n"
            : !outcome.is_exact
                ? "  verified: equal to the reference, but for the rounding of floats\n"
                : "  verified: equal to the reference, byte for byte\n";
  }
  if (outcome.timing) {
    text += timing_lines(*outcome.timing, device.backend() == Backend::cuda, saved);
  }
  return text + statistics_lines(outcome.statistics);
}

std::string to_text(const StreamedFrame& frame, const Device& device) {
  const std::string place =
      frame.is_endless ? concat("rows ", frame.number, " to ", frame.number + frame.info.height - 1)
                       : concat("frame ", frame.number);
  return concat(place, ": ", describe(frame.info), " on ", describe(device), '\n',
                statistics_lines(frame.statistics));
}

} // namespace rowflow::cli
