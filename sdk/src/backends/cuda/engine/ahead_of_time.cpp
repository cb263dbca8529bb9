#include "backends/cuda/arrays/inventory.hpp"
#include "backends/cuda/cache/kernel_folder.hpp"
#include "backends/cuda/cache/nvrtc.hpp"
#include "backends/cuda/codegen/device_stage.hpp"
#include "backends/cuda/codegen/inventory.hpp"
#include "common/access.hpp"
#include "common/edge.hpp"
#include "common/text.hpp"

#include <rowflow/compile.hpp>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

namespace rowflow {
namespace detail::cuda {
namespace {

constexpr int kMostCudaMajor = 99; // Past it, the number is a whole version, such as 12060.

void check_target(const CompileOptions& options) {
  if (options.architecture < kOldestArchitecture) {
    fail(ErrorCode::invalid_argument, "cannot compile for sm_", options.architecture,
         ": Rowflow needs an architecture of sm_", kOldestArchitecture, " or newer");
  }
  if (options.cuda_major != 0 &&
      (options.cuda_major < kOldestCudaMajor || options.cuda_major > kMostCudaMajor)) {
    fail(ErrorCode::invalid_argument, "cannot compile for CUDA ", options.cuda_major,
         "; give a major version, from ", kOldestCudaMajor);
  }
}

/// A thread for each core, and not for each kernel: there may be dozens, and NVRTC takes memory.
template <class Work> void on_every_core(const std::vector<std::string>& sources, Work work) {
  std::atomic<std::size_t> next{0};
  std::vector<std::future<void>> workers(
      std::min<std::size_t>(std::max(std::thread::hardware_concurrency(), 1U), sources.size()));
  for (std::future<void>& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (std::size_t i = next++; i < sources.size(); i = next++) {
        work(sources[i]);
      }
    });
  }
  for (std::future<void>& worker : workers) {
    worker.get();
  }
}

} // namespace
} // namespace detail::cuda

CompileReport compile_kernels(const Chain& chain, Format input, const std::string& folder,
                              const CompileOptions& options) try {
  namespace cuda = detail::cuda;
  cuda::check_target(options);
  const detail::Script& script = detail::Access::script(chain);
  const ImageInfo frame{input, options.width, options.height};
  std::set<std::string> sources = cuda::kernels_of_chain(script, frame);
  if (options.array_functions) {
    sources.merge(cuda::kernels_of_array_functions());
  }

  // This machine's own driver, if it has one, has no say.
  const cuda::Compiler compiler(options.cuda_major != 0 ? options.cuda_major
                                                        : cuda::kNewestCudaMajor);
  const int architecture = options.architecture;
  compiler.require_support(architecture);
  const cuda::KernelFolder kernels(folder);
  kernels.create();

  std::atomic<int> compiled{0};
  try {
    cuda::on_every_core({sources.begin(), sources.end()}, [&](const std::string& source) {
      if (!kernels.is_current(source, architecture, compiler.version())) {
        kernels.store(source, architecture, compiler.version(),
                      compiler.compile(source, architecture));
        ++compiled;
      }
    });
  } catch (const Error& error) {
    cuda::blame_user_code(error, cuda::graph_of_chain(script, frame).nodes);
  }
  return {static_cast<int>(sources.size()), compiled, compiler.version() / 1000};
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

} // namespace rowflow
