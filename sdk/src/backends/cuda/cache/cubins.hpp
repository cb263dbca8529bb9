#pragma once

#include "backends/cache/kernel_cache.hpp"

#include <string>
#include <vector>

namespace rowflow::detail::cuda {

struct Cubins {
  std::vector<std::string> of; ///< Each source.
  int compiled = 0;
};

/// Machine code from the cache. What it lacks is compiled, side by side, and added to it.
Cubins build_kernels(const std::vector<std::string>& sources, int architecture,
                     const KernelCache& cache);

} // namespace rowflow::detail::cuda
