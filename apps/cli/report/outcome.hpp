#pragma once

#include <rowflow/rowflow.hpp>

#include <optional>
#include <string>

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

/// What running a chain on one input gave.
struct Outcome {
  std::string input;
  std::string output; ///< Empty if no image was saved.
  ImageInfo info;     ///< The result's.
  Statistics statistics;
  bool verified = false;
  std::optional<Timing> timing;
  bool is_exact = true;               ///< As the chain says of this input.
  std::optional<TensorInfo> tensor{}; ///< What the result holds, if it is no picture.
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
