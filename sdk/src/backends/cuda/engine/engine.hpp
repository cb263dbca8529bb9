#pragma once

#include "backends/cuda/driver/driver.hpp"
#include "backends/engine.hpp"

namespace rowflow::detail::cuda {

/// `try_open_cuda`, on any driver.
std::shared_ptr<Engine> try_open_engine(SymbolFinder driver, const DeviceOptions& options,
                                        std::string& why_not);

/// What `diagnose_cuda` finds with any driver, or with an empty one and the reason for that.
std::vector<Finding> diagnose_driver(const SymbolFinder& symbols, const std::string& why_none = {});

} // namespace rowflow::detail::cuda
