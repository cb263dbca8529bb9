// Finding the driver and NVRTC, and doing without them.

#include "backends/cuda/cache/nvrtc.hpp"
#include "backends/engine.hpp"
#include "cuda/fake_driver.hpp"
#include "cuda/scratch_folder.hpp"
#include "sdk/checks.hpp"
#include "support/scoped_variable.hpp"
#include "support/throws.hpp"

#include <dlfcn.h>

#include <fstream>

namespace rowflow::test {

TEST_CASE("NVRTC alone in a release's folder is found, and the newest usable comes first") {
  const ScratchFolder local;
  const std::vector<std::string> usable{
      "cuda-12.10/lib64/libnvrtc.so.12", "cuda-12.6/targets/aarch64-linux/lib/libnvrtc.so.12",
      "cuda-12.2/lib64/libnvrtc.so.12", "cuda-11.4/targets/x86_64-linux/lib/libnvrtc.so.11.2"};
  std::vector<std::string> installed = usable;
  installed.emplace_back("cuda-13.0/lib64/libnvrtc.so.13");
  installed.emplace_back("cuda-12.8/lib64/libcudart.so.12");
  for (const std::string& file : installed) {
    std::filesystem::create_directories((local.path / file).parent_path());
    std::ofstream(local.path / file) << "a library";
  }

  std::vector<std::string> found;
  for (const std::string& candidate : detail::cuda::nvrtc_candidates(12, local.path)) {
    if (candidate.find(local.path.native()) == 0 && std::filesystem::exists(candidate)) {
      found.push_back(candidate.substr(local.path.native().size() + 1));
    }
  }
  CHECK(found == usable);
}

TEST_CASE("NVRTC finds its builtins in a folder that the loader does not search") {
  const std::filesystem::path folder =
      std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../lib/stand-ins";
  const ScopedVariable named("ROWFLOW_NVRTC", folder / "libfake-nvrtc.so");
  const detail::cuda::Compiler compiler(11);
  // As NVRTC asks for it. The address tells the stand-in from a real one.
  void* builtins = dlopen("libnvrtc-builtins.so.11.4", RTLD_LAZY);
  REQUIRE(builtins != nullptr);
  CHECK(dlsym(builtins, "fake_builtins") != nullptr);
}

TEST_CASE("A missing driver or NVRTC is not found out by throwing") {
  const ScopedVariable no_nvrtc("ROWFLOW_NVRTC", "./none");
  const ScopedVariable no_kernels("ROWFLOW_KERNEL_DIR", std::nullopt);
  const int before = throws_so_far();
  {
    const ScopedVariable no_driver("ROWFLOW_CUDA_DRIVER", "./none");
    CHECK_THAT(Device::open().fallback_reason(), mentions("there is no NVIDIA driver"));
    CHECK_THAT(detail::diagnose_cuda().at(0).detail, mentions("there is no NVIDIA driver"));
  }
  FakeDriver driver;
  CHECK_THAT(driver.why_not_open(), mentions("ROWFLOW_NVRTC names a library that does not load"));
  CHECK(throws_so_far() == before);

  CHECK_THROWS_AS(Chain::parse("blurr"), Error);
  CHECK(throws_so_far() > before);
}

} // namespace rowflow::test
