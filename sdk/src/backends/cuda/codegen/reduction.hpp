#pragma once

#include "backends/cuda/codegen/templates.hpp"
#include "graph/node.hpp"

namespace rowflow::detail::cuda {

struct ReductionStage : DeviceStage {
  int shared_bytes = 0; ///< For a block's counters, which start as zero.
};

ReductionStage reduction_stage(const Node& node, Orientation way, int most_shared_bytes);

} // namespace rowflow::detail::cuda
