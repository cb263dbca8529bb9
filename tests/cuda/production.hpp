#pragma once

#include "backends/cuda/cache/kernel_folder.hpp"
#include "backends/cuda/codegen/inventory.hpp"
#include "common/access.hpp"
#include "cuda/scratch_folder.hpp"
#include "operators/script.hpp"
#include "support/scoped_variable.hpp"

#include <set>

// Running chains on the fake driver with nothing to compile.

namespace rowflow::test {

inline constexpr int kFakeArchitecture = 87;

/// A production image: a folder of kernels, an empty cache, and no NVRTC.
struct Production {
  explicit Production(const std::string& folder) : kernels("ROWFLOW_KERNEL_DIR", folder) {}

  ScopedVariable kernels;
  ScratchFolder cache_folder;
  ScopedVariable cache{"ROWFLOW_CACHE_DIR", cache_folder.path};
  std::optional<ScopedVariable> no_nvrtc{std::in_place, "ROWFLOW_NVRTC",
                                         cache_folder.path / "none"};
};

/// The fake driver runs nothing, so where only the choice of kernels is tried, any bytes will do.
inline void store_placeholders(const ScratchFolder& folder, const std::set<std::string>& sources,
                               int cuda = 11040, int architecture = kFakeArchitecture) {
  const detail::cuda::KernelFolder kernels(folder.path);
  kernels.create();
  for (const std::string& source : sources) {
    kernels.store(source, architecture, cuda, "machine code");
  }
}

inline std::set<std::string> inventory_of(const std::string& chain, const ImageInfo& input) {
  return detail::cuda::kernels_of_chain(detail::Access::script(Chain::parse(chain)), input);
}

} // namespace rowflow::test
