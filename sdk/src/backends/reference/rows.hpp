#pragma once

#include "backends/row_executor.hpp"

#include <memory>

namespace rowflow::detail::reference {

std::unique_ptr<RowExecutor> make_row_executor(const RowJob& job);

} // namespace rowflow::detail::reference
