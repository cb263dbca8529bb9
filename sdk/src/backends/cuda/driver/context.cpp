#include "backends/cuda/driver/context.hpp"

#include "common/text.hpp"

#include <array>
#include <cstdlib>

namespace rowflow::detail::cuda {
namespace {

constexpr int kOldestCuda = 11040;

[[noreturn]] void fail_for_no_gpu() {
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES")) {
    fail(ErrorCode::unavailable, "the NVIDIA driver shows no GPU, and CUDA_VISIBLE_DEVICES is '",
         visible, "'. Unset it, or name a GPU in it.");
  }
  fail(ErrorCode::unavailable,
       "the NVIDIA driver finds no GPU. Check that this user may open its device files.");
}

} // namespace

int start_driver(const Driver& driver) {
  const CUresult status = driver.init.unchecked(0);
  if (status == CUDA_ERROR_NO_DEVICE) {
    fail_for_no_gpu();
  }
  try {
    driver.init.check(status);
  } catch (const Error& error) {
    fail(ErrorCode::unavailable, "the NVIDIA driver does not start: ", error.what());
  }
  if (const int version = cuda_version(driver); version < kOldestCuda) {
    fail(ErrorCode::unavailable, "the NVIDIA driver runs CUDA ", version_text(version),
         ". Install one that runs ", version_text(kOldestCuda), " or newer.");
  }
  int count = 0;
  driver.count_devices(&count);
  if (count == 0) {
    fail_for_no_gpu();
  }
  return count;
}

GpuInfo describe_gpu(const Driver& driver, CUdevice device) {
  const auto attribute = [&](CUdevice_attribute which) {
    int value = 0;
    driver.get_attribute(&value, which, device);
    return value;
  };
  std::array<char, 256> name{};
  driver.get_name(name.data(), name.size() - 1, device);
  return {name.data(),
          10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
              attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
          attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
          attribute(CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0,
          attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
          attribute(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS) != 0 &&
              (attribute(CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0 ||
               attribute(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES) != 0),
          cuda_version(driver) / 1000};
}

void require_supported(const GpuInfo& gpu) {
  if (gpu.architecture < kOldestArchitecture) {
    fail(ErrorCode::unavailable, gpu.name, " is sm_", gpu.architecture, ", and Rowflow needs sm_",
         kOldestArchitecture, " or newer");
  }
}

Context::Context(SymbolFinder find, const DeviceOptions& options) : driver(std::move(find)) {
  const int count = start_driver(driver);
  CUdevice device = 0;
  if (options.cuda_context != nullptr) {
    handle_.reset(static_cast<CUcontext>(options.cuda_context), [](CUcontext /*borrowed*/) {});
    const Scope scope(*this);
    driver.get_context_device(&device);
  } else {
    if (options.index < 0 || options.index >= count) {
      fail(ErrorCode::unavailable, "there is no GPU ", options.index, ": this machine has ", count,
           ", and they count from 0");
    }
    driver.get_device(&device, options.index);
    CUcontext primary = nullptr;
    driver.retain_context(&primary, device);
    handle_.reset(primary, [release = driver.release_context.unchecked,
                            device](CUcontext /*primary*/) { release(device); });
  }
  gpu_ = describe_gpu(driver, device);
  require_supported(gpu_);
}

Context::Scope::Scope(const Context& context) : driver_(context.driver) {
  driver_.push_context(context.handle_.get());
}

Context::Scope::~Scope() {
  CUcontext popped = nullptr;
  driver_.pop_context.unchecked(&popped);
}

} // namespace rowflow::detail::cuda
