#include "support/cpu.hpp"

#include "backends/cpu/engine.hpp"
#include "common/access.hpp"

#include <hwy/targets.h>

namespace rowflow::test {

std::vector<const detail::cpu::Kernels*> runnable_kernels() {
  std::vector<const detail::cpu::Kernels*> all;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    if (const detail::cpu::Kernels* kernels = detail::cpu::best_kernels()) {
      all.push_back(kernels);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
  return all;
}

Device open_cpu(int threads) {
  DeviceOptions options;
  options.backend = Backend::cpu;
  options.threads = threads;
  return Device::open(options);
}

const std::vector<Device>& cpu_devices() {
  static const std::vector<Device> devices = [] {
    std::vector<Device> all;
    int threads = 2;
    for (const detail::cpu::Kernels* kernels : runnable_kernels()) {
      for (const detail::cpu::Settings settings :
           {detail::cpu::Settings{kernels, 1}, {kernels, threads, 2}}) {
        all.push_back(detail::Access::device(detail::cpu::make_engine(settings)));
      }
      threads = 2 * threads - 1;
    }
    return all;
  }();
  return devices;
}

} // namespace rowflow::test

#ifdef __SANITIZE_THREAD__
/// oneTBB clears memory that it recycles between threads, by locks that ThreadSanitizer cannot see.
/// This hides only the C library calls that it makes itself, and no access of ours. One of those is
/// a lock at exit, whose unlock would then look unmatched.
extern "C" __attribute__((visibility("default"))) const char* __tsan_default_suppressions() {
  return "called_from_lib:libtbb.so\ncalled_from_lib:libtbbmalloc.so\nmutex:__run_exit_handlers\n";
}
#endif
