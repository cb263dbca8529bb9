#pragma once

#include "graph/graph.hpp"

#include <rowflow/statistics.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace rowflow::detail {

/// What a `Statistic` holds.
struct Measurement {
  std::string name;
  std::string operator_name;
  std::vector<std::string> fields;
  std::vector<ChannelResult> channels;
  bool is_exact = true;
};

/// Turns a frame's totals into statistics, reusing the storage that they have. A frame that
/// was cut short has only its first `rows`.
void read_totals(const Steps& steps, const std::uint64_t* totals, Statistics& statistics,
                 int rows = kMaxSide);

} // namespace rowflow::detail
