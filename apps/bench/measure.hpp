#pragma once

#include "isolation.hpp"
#include "result.hpp"
#include "rig.hpp"
#include "tasks/task.hpp"

namespace rowflow::bench {

/// Checks the task's result, then times it beside the limit and the peers. A peer's faults go on
/// its own row.
Result measure(const Device& device, Rig& rig, Task& task, const Guard& guard);

/// Throws `error` as a `Fault` if it has left the device unusable.
void require_sound(const Rig& rig, const std::string& error);

/// Plans the planning cases among `cases` in a child process, which leaves their kernels in the
/// disk cache and nothing in this process. Call it before opening a device or starting a thread.
void warm_kernel_cache(const std::vector<Case>& cases);

/// Times the construction of the case's filter. Call it before any other filter is made.
Result measure_planning(const Device& device, const Case& spec);

} // namespace rowflow::bench
