#pragma once

#include "backends/cpu/runner.hpp"
#include "backends/engine.hpp"

namespace rowflow::detail::cpu {

/// `open_cpu` with every choice made.
std::shared_ptr<Engine> make_engine(const Settings& settings);

std::unique_ptr<Executor> make_executor(const Settings& settings, const Graph& graph);
std::unique_ptr<RowExecutor> make_row_executor(const Settings& settings, const RowJob& job);

} // namespace rowflow::detail::cpu
