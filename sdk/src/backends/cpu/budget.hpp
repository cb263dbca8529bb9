#pragma once

#include "graph/graph.hpp"

namespace rowflow::detail::cpu {

/// One trip over a frame.
struct Trip {
  Pass pass;
  bool writes = true; ///< If not, the next trip reads this one's input.
  std::size_t last_step = 0;
};

/// Rows fuse however many stages there are. A step that needs its whole input starts a trip.
/// `pixelate` ends one, and so does `motion`, whose rows no two threads may both compute.
std::vector<Trip> split_into_trips(const Steps& steps);

} // namespace rowflow::detail::cpu
