#pragma once

#include <rowflow/format.hpp>
#include <rowflow/statistics.hpp>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace rowflow::detail {

/// What the user sees of one channel.
struct ChannelResult {
  std::vector<double> values;
  std::vector<std::uint64_t> integers; ///< The same again, if they are counts in bins.
};

struct StatisticHeading {
  std::string name;
  std::string operator_name;
  std::vector<std::string> fields; ///< The names of its values, unless they are a list.
  bool is_exact = true;
};

/// What a `Statistic` holds.
struct Measurement : StatisticHeading {
  std::vector<ChannelResult> channels;
};

/// A statistic that comes with each frame.
struct Report {
  StatisticHeading heading;
  int channels = 1;
  /// Reads a frame's totals, reusing the storage that `result` has. They cover its first `rows`:
  /// all of them, unless a stream was flushed.
  std::function<void(const std::uint64_t* totals, int rows, int channel, ChannelResult& result)>
      read;
};

void read_reports(const std::vector<Report>& reports, const std::uint64_t* totals,
                  Statistics& statistics, int rows = kMaxSide);

} // namespace rowflow::detail
