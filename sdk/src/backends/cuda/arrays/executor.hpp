#pragma once

#include "arrays/executor.hpp"
#include "backends/cuda/driver/context.hpp"

#include <optional>

namespace rowflow::detail::cuda {

/// With no stream of the caller's, it makes its own.
std::unique_ptr<ArrayExecutor> make_array_executor(std::shared_ptr<const Context> context,
                                                   std::optional<void*> stream);

} // namespace rowflow::detail::cuda
