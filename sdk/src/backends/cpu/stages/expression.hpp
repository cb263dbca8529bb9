#pragma once

#include "backends/cpu/rows/context.hpp"
#include "backends/cpu/rows/plane.hpp"
#include "graph/node.hpp"

#include <vector>

namespace rowflow::detail::cpu {

/// An image, or the fields of a statistic, which are new for each frame.
struct ExpressionInput {
  Planes planes;
  const float* fields = nullptr;
};

/// `node` is an `Expression`, and `inputs` are in the order of its own. If it has a `state`, each
/// row is asked for once in a frame. Later stages ask for luma up to `lead` rows before its chroma.
Planes evaluated(Context& context, const Node& node, const std::vector<ExpressionInput>& inputs,
                 u8* state, int lead);

} // namespace rowflow::detail::cpu
