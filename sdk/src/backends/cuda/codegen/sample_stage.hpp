#pragma once

#include "backends/cuda/codegen/templates.hpp"
#include "graph/node.hpp"

namespace rowflow::detail::cuda {

/// For a `SampleFunction` that is not a user's. `way` is how its frame lies in the pass's output.
DeviceStage sample_stage(const Node& node, Orientation way);

/// For one that is a `WeightedSum`, in the narrowest lanes that hold every partial sum exactly.
DeviceStage mask_stage(const Node& node, Orientation way);

} // namespace rowflow::detail::cuda
