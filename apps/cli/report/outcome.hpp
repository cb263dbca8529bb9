#pragma once

#include "common/ports.hpp"

#include <rowflow/rowflow.hpp>

#include <optional>
#include <string>
#include <vector>

namespace rowflow::cli {

/// Wall-clock milliseconds.
struct Timing {
  double load = 0;
  double plan = 0;
  double run = 0; ///< The median of `runs` runs.
  double save = 0;
  int runs = 0;
  int compiles = 0;
  RunReport report;
};

/// One image that a chain gave.
struct Result {
  std::string name; ///< Of its `output` stage, or empty for the main one.
  std::string path; ///< Empty if it was not saved.
  ImageInfo info;
  std::optional<TensorInfo> tensor; ///< What it holds, if it is no picture.
};

/// What running a chain on one input gave.
struct Outcome {
  std::string input;
  std::vector<PortArgument> further_inputs;
  std::vector<Result> results; ///< The main one first.
  Statistics statistics;
  bool verified = false;
  std::optional<Timing> timing;
  bool is_exact = true; ///< As the chain says of this input.
};

/// A frame of a stream, or the rows of an endless image that one set of statistics covers.
struct StreamedFrame {
  bool is_endless;
  std::int64_t number; ///< From 0: the frame's, or in an endless image its first row's.
  ImageInfo info;      ///< The result's.
  const Statistics& statistics;
};

/// Whole lines for a person to read.
std::string to_text(const Outcome& outcome, const Device& device);
std::string to_text(const StreamedFrame& frame, const Device& device);

/// One line of JSON, with its line end.
std::string to_json(const Outcome& outcome, const Device& device);
std::string to_json(const StreamedFrame& frame, const Device& device);
std::string failure_to_json(const std::string& input, const std::string& message);

} // namespace rowflow::cli
