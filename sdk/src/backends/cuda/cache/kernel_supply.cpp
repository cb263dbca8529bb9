#include "backends/cuda/cache/kernel_supply.hpp"

#include "backends/cuda/cache/kernel_folder.hpp"
#include "backends/cuda/cache/nvrtc.hpp"
#include "backends/cuda/codegen/device_stage.hpp"
#include "common/text.hpp"

namespace rowflow::detail::cuda {
namespace {

std::string chain_arguments(const Graph* graph) {
  if (graph == nullptr) {
    return "copy --format gray8 --arrays";
  }
  constexpr std::size_t kLongestShown = 2000; // A table can fill pages.
  const std::string& chain = graph->text;
  const ImageInfo& input = graph->input().info;
  return concat('"', chain.size() > kLongestShown ? "CHAIN" : chain, "\" --format ",
                to_string(input.format), " --size ", input.width, 'x', input.height);
}

/// The cure is a command to paste, because the element may have added a stage to the user's chain.
[[noreturn]] void fail_for_kernel(const std::optional<KernelFolder>& folder,
                                  const std::string& source, const GpuInfo& gpu, const Graph* graph,
                                  const Error& no_nvrtc) {
  fail(ErrorCode::unavailable, "a kernel is missing",
       folder ? ": " + folder->why_missing(source, gpu) : "",
       ". It cannot be compiled here: ", no_nvrtc.what(),
       " Or make it on another machine with Rowflow ", version(), ", and ",
       folder ? concat("copy DIR's files to ", folder->path().native())
              : concat("set ", KernelFolder::kVariable, " to a copy of DIR"),
       ":\n  rowflow compile ", chain_arguments(graph), ' ', target_arguments(gpu), " -o DIR");
}

} // namespace

std::string target_arguments(const GpuInfo& gpu) {
  return concat("--arch sm_", gpu.architecture, " --cuda ", gpu.cuda_major);
}

Cubins obtain_kernels(const std::vector<std::string>& sources, const GpuInfo& gpu,
                      const Graph* graph) {
  const std::optional<KernelFolder> folder = KernelFolder::from_environment();
  Cubins cubins;
  std::vector<std::string> lacking;
  for (const std::string& source : sources) {
    cubins.of.push_back(folder ? folder->find(source, gpu).value_or("") : "");
    if (cubins.of.back().empty()) {
      lacking.push_back(source);
    }
  }
  Cubins built;
  try {
    built = build_kernels(lacking, gpu.architecture, KernelCache());
  } catch (const Error& error) {
    if (error.code() != ErrorCode::unavailable) {
      blame_user_code(error, graph != nullptr ? graph->nodes : std::vector<Node>());
    }
    fail_for_kernel(folder, lacking.front(), gpu, graph, error);
  }
  auto next = built.of.begin();
  for (std::string& cubin : cubins.of) {
    if (cubin.empty()) {
      cubin = std::move(*next++);
    }
  }
  cubins.compiled = built.compiled;
  return cubins;
}

bool has_kernel_supply(const GpuInfo& gpu, std::string& why_not) {
  const std::optional<KernelFolder> folder = KernelFolder::from_environment();
  const KernelFolder::Survey survey = folder ? folder->survey(gpu) : KernelFolder::Survey();
  if (survey.usable > 0) {
    return true;
  }
  if (try_load_nvrtc(newest_usable_major(), why_not)) {
    try {
      Compiler(newest_usable_major()).require_support(gpu.architecture);
      return true;
    } catch (const Error& error) {
      why_not = error.what();
    }
  }
  if (folder) {
    why_not += concat(" Nor does ", KernelFolder::kVariable, " help: ", survey.fault,
                      ". Fill it with `rowflow compile ", target_arguments(gpu), "`.");
  }
  return false;
}

} // namespace rowflow::detail::cuda
