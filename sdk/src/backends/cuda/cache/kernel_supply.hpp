#pragma once

#include "backends/cuda/cache/cubins.hpp"
#include "backends/cuda/driver/context.hpp"
#include "graph/graph.hpp"

// Where a GPU's machine code comes from: the folder of kernels made ahead of time, the cache, or
// else NVRTC.

namespace rowflow::detail::cuda {

/// If NVRTC is needed and is not there, the error gives the `rowflow compile` that makes up for it:
/// that of the chain with this graph, or with none that of the array functions.
Cubins obtain_kernels(const std::vector<std::string>& sources, const GpuInfo& gpu,
                      const Graph* graph);

/// Whether NVRTC suits this GPU, or the folder has kernels that do. If not, `why_not` has the cure.
bool has_kernel_supply(const GpuInfo& gpu, std::string& why_not);

/// Such as "--arch sm_87 --cuda 12".
std::string target_arguments(const GpuInfo& gpu);

} // namespace rowflow::detail::cuda
