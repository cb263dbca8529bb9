#pragma once

#include "backends/cuda/driver/context.hpp"
#include "backends/row_executor.hpp"

namespace rowflow::detail::cuda {

std::unique_ptr<RowExecutor> make_row_executor(std::shared_ptr<const Context> context,
                                               const RowJob& job);

} // namespace rowflow::detail::cuda
