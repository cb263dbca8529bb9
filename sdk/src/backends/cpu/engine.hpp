#pragma once

#include "backends/cpu/runner.hpp"
#include "backends/engine.hpp"
#include "schedule/partition.hpp"

namespace rowflow::detail::cpu {

/// `open_cpu` with every choice made.
std::shared_ptr<Engine> make_engine(const Settings& settings);

std::unique_ptr<Executor> make_executor(const Settings& settings, const Graph& graph);
std::unique_ptr<RowExecutor> make_row_executor(const Settings& settings, const RowJob& job);

/// Rows stay in the cache however many nodes they go through, so nearly everything fuses.
const Budget& budget();

} // namespace rowflow::detail::cpu
