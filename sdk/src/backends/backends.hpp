#pragma once

#include "backends/engine.hpp"

#include <memory>
#include <vector>

namespace rowflow::detail {

std::shared_ptr<Engine> open_reference();
/// Throws `ErrorCode::unavailable` on a processor with none of the instruction sets.
std::shared_ptr<Engine> open_cpu(const DeviceOptions& options);

/// Null if a library is missing, as on most machines, and `why_not` then has the cause and the
/// cure. Throws them if the driver or the GPU is at fault.
std::shared_ptr<Engine> try_open_cuda(const DeviceOptions& options, std::string& why_not);
std::vector<Finding> diagnose_cuda();
/// Nothing, on a machine that is no Jetson and has no NVMM.
std::vector<Finding> diagnose_nvmm();

template <class Look> Finding look_at(std::string subject, Look look) {
  try {
    return {subject, true, look()};
  } catch (const Error& error) {
    return {std::move(subject), false, error.what()};
  }
}

} // namespace rowflow::detail
