#pragma once

#include "backends/buffers.hpp"
#include "backends/cpu/stages/reducer.hpp"
#include "graph/regions.hpp"

#include <functional>

namespace rowflow::detail::cpu {

/// A pass as stages that ask each other for rows.
struct Stages {
  Planes output;
  Planes unconverted; ///< What the last conversion reads, for a tensor that follows it directly.
  std::vector<std::shared_ptr<Reducer>> reducers; ///< In the order of the nodes.
  std::function<void()> finish; ///< Set if the last node has work left once every row is done.
};

/// A stream has no `buffers`, and its images have no height.
Stages lower_pass(Context& context, const Pass& pass, const Buffers* buffers);

/// The work has the totals, and an output if the result has rows.
using Standalone =
    std::function<void(const Work& work, const std::optional<FrameRegions>& regions)>;

Standalone lower_standalone(const Kernels& kernels, const Node& node, const Buffers& buffers);

} // namespace rowflow::detail::cpu
