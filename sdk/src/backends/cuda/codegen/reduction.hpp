#pragma once

#include "graph/kinds.hpp"

#include <string>

namespace rowflow::detail::cuda {

/// A statistic as a part of a kernel.
struct DeviceTap {
  std::string traversal;
  int shared_bytes = 0; ///< For a block's counters, which start as zero.
};

DeviceTap device_tap(const TapOperation& tap, int channels, Orientation orientation,
                     int most_shared_bytes);

} // namespace rowflow::detail::cuda
