#include "backends/cuda/cache/cubins.hpp"

#include "backends/cuda/cache/kernel_headers.hpp"
#include "backends/cuda/cache/nvrtc.hpp"
#include "common/text.hpp"

#include <future>
#include <map>

namespace rowflow::detail::cuda {
namespace {

/// It has the driver's version and not NVRTC's, so that a warm cache needs no NVRTC.
std::string key_for(const std::string& source, int architecture) {
  return concat(kernel_headers_digest(), " CUDA ", newest_usable_major(), '\n',
                join(compile_options(architecture), " "), '\n', source);
}

} // namespace

Cubins build_kernels(const std::vector<std::string>& sources, int architecture,
                     const KernelCache& cache) {
  std::map<std::string_view, std::shared_future<std::string>> compiling;
  Cubins cubins;
  for (const std::string& source : sources) {
    const std::string key = key_for(source, architecture);
    cubins.of.push_back(cache.find(key).value_or(""));
    if (cubins.of.back().empty() && compiling.count(source) == 0) {
      compiling[source] = std::async(std::launch::async, [&, key] {
        std::string cubin = compile_cubin(source, architecture);
        cache.store(key, cubin);
        return cubin;
      });
    }
  }
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (cubins.of[i].empty()) {
      cubins.of[i] = compiling.at(sources[i]).get();
    }
  }
  cubins.compiled = static_cast<int>(compiling.size());
  return cubins;
}

} // namespace rowflow::detail::cuda
