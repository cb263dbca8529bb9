#include "backends/cuda/cache/kernel_folder.hpp"
#include "backends/cuda/cache/kernel_supply.hpp"
#include "backends/cuda/cache/nvrtc.hpp"
#include "backends/cuda/engine/engine.hpp"
#include "backends/engine.hpp"
#include "common/text.hpp"

namespace rowflow::detail {
namespace cuda {
namespace {

GpuInfo supported_gpu(const Driver& driver, int index) {
  CUdevice device = 0;
  driver.get_device(&device, index);
  GpuInfo gpu = describe_gpu(driver, device);
  require_supported(gpu);
  return gpu;
}

bool has_kernels_for(const std::optional<KernelFolder>& folder, const GpuInfo& gpu) {
  return folder && folder->survey(gpu).usable > 0;
}

std::string check_gpu(const GpuInfo& gpu, const std::optional<KernelFolder>& folder) {
  if (!has_kernels_for(folder, gpu)) {
    compile_cubin("extern \"C\" __global__ void probe() {}", gpu.architecture);
  }
  return concat(gpu.name, ", sm_", gpu.architecture, ", ", gpu.multiprocessors,
                " multiprocessors, ",
                gpu.integrated ? "sharing the CPU's memory" : "with memory of its own");
}

std::string check_folder(const KernelFolder& folder, const GpuInfo& gpu) {
  const KernelFolder::Survey survey = folder.survey(gpu);
  if (!survey.fault.empty()) {
    fail(ErrorCode::file, survey.fault, ". Make the folder anew with `rowflow compile ",
         target_arguments(gpu), "`, or correct ", KernelFolder::kVariable, '.');
  }
  return concat(folder.path().native(), " has ", survey.usable, " for sm_", gpu.architecture);
}

std::string check_cache() {
  const std::filesystem::path folder = KernelCache::default_folder();
  const KernelCache cache(folder);
  const std::string key = "probe";
  const bool is_written = cache.store(key, key);
  const bool is_trusted = cache.find(key).has_value();
  if (std::error_code ignored; is_written) {
    std::filesystem::remove(cache.file_for(key), ignored);
  }
  if (!is_written || !is_trusted) {
    fail(ErrorCode::file, folder.native(),
         folder.empty() ? "HOME is not set"
         : is_written   ? " lets other users change its files"
                        : " cannot be written",
         ", so every start compiles its kernels again. Set ROWFLOW_CACHE_DIR to a folder that only "
         "this user can write.");
  }
  return folder;
}

Finding look_at_nvrtc() {
  if (std::string why_not; !try_load_nvrtc(newest_usable_major(), why_not)) {
    return {"NVRTC", false, why_not};
  }
  return look_at("NVRTC", [] { return Compiler(newest_usable_major()).describe(); });
}

} // namespace

std::vector<Finding> diagnose_driver(const SymbolFinder& symbols, const std::string& why_none) {
  std::optional<Driver> driver;
  int count = 0;
  const auto start = [&] {
    count = start_driver(driver.emplace(symbols));
    return "runs CUDA " + version_text(cuda_version(*driver));
  };
  std::vector<Finding> findings{symbols ? look_at("CUDA driver", start)
                                        : Finding{"CUDA driver", false, why_none}};
  const std::optional<KernelFolder> folder = KernelFolder::from_environment();
  std::vector<GpuInfo> gpus;
  for (int index = 0; index < count; ++index) {
    findings.push_back(look_at(concat("GPU ", index), [&] {
      return check_gpu(gpus.emplace_back(supported_gpu(*driver, index)), folder);
    }));
  }

  bool is_supplied = false;
  if (folder) {
    const char* subject = "Kernels made ahead of time";
    for (const GpuInfo& gpu : gpus) {
      findings.push_back(look_at(subject, [&] { return check_folder(*folder, gpu); }));
      is_supplied = is_supplied || has_kernels_for(folder, gpu);
    }
    if (gpus.empty()) {
      findings.push_back({subject, false, folder->path().native() + " is of no use without a GPU"});
    }
  }

  const Finding nvrtc = look_at_nvrtc();
  if (!nvrtc.ok && is_supplied) {
    // Such a machine is meant to be so, and has nothing to cache.
    findings.push_back({nvrtc.subject, true, "none, so only kernels made ahead of time can run"});
  } else {
    findings.push_back(nvrtc);
    findings.push_back(look_at("Kernel cache", check_cache));
  }
  return findings;
}

} // namespace cuda

std::vector<Finding> diagnose_cuda() {
  std::string why_none;
  const cuda::SymbolFinder driver = cuda::try_installed_driver(why_none);
  return cuda::diagnose_driver(driver, why_none);
}

} // namespace rowflow::detail
