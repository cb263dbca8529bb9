#pragma once

#include "graph/value.hpp"
#include "shared/fields.cuh"

#include <rowflow/format.hpp>
#include <rowflow/statistics.hpp>

#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <vector>

namespace rowflow::detail {

/// The host's side of kernels/shared/fields.cuh.
struct HostMaths {
  static double root(double square) { return std::sqrt(square); }
  static float float_of(std::uint32_t bits) {
    float value = 0;
    std::memcpy(&value, &bits, sizeof value);
    return value;
  }
};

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
  /// Those of the heading for each channel in turn, if expressions can use them. Their words count
  /// from the first of `totals`.
  std::vector<kernels::Field> fields{};
  const Value* totals = nullptr;
};

void read_reports(const std::vector<Report>& reports, const std::uint64_t* totals,
                  Statistics& statistics, int rows = kMaxSide);

} // namespace rowflow::detail
