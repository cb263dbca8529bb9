#pragma once

#include "backends/cuda/driver/context.hpp"
#include "backends/engine.hpp"

namespace rowflow::detail::cuda {

/// Cuts the graph into passes, builds their kernels and allocates what lies between them.
std::unique_ptr<Executor> make_executor(std::shared_ptr<const Context> context, const Graph& graph);

} // namespace rowflow::detail::cuda
