#pragma once

#include "arrays/executor.hpp"
#include "backends/cuda/driver/context.hpp"
#include "backends/engine.hpp"
#include "backends/row_executor.hpp"
#include "import/imported.hpp"

#include <optional>

// What the engine makes for a context. Each is in the folder of its kind.

namespace rowflow::detail::cuda {

/// Cuts the graph into passes, builds their kernels and allocates what lies between them.
std::unique_ptr<Executor> make_executor(std::shared_ptr<const Context> context, const Graph& graph);

std::unique_ptr<RowExecutor> make_row_executor(std::shared_ptr<const Context> context,
                                               const RowJob& job);

/// With no stream of the caller's, it makes its own.
std::unique_ptr<ArrayExecutor> make_array_executor(std::shared_ptr<const Context> context,
                                                   std::optional<void*> stream);

std::unique_ptr<Importer> make_importer(std::shared_ptr<const Context> context);

} // namespace rowflow::detail::cuda
