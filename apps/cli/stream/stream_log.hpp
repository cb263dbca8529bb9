#pragma once

#include "common/commands.hpp"

#include <rowflow/row_stream.hpp>

#include <cstdint>
#include <fstream>

namespace rowflow::cli {

/// Reports the statistics of each frame of a stream, away from its pixels.
class StreamLog {
public:
  /// Throws if the file cannot be made, or is the stream's input or output or one of the chain's.
  StreamLog(const StreamOptions& options, const Chain& chain, const Device& device);

  /// For the rows that end a frame.
  void add(const FinishedRows& last, const Statistics& statistics);

private:
  const StreamOptions& options_;
  const Device& device_;
  std::ofstream file_;
  std::int64_t frames_ = 0;
  std::int64_t first_row_ = 0; ///< Of the next frame, in an endless image.
};

} // namespace rowflow::cli
