#include "rig.hpp"

namespace rowflow::bench {

Device open_device(Backend backend, int cpu_threads) {
  DeviceOptions options;
  options.backend = backend;
  options.threads = cpu_threads;
  return Device::open(options);
}

std::unique_ptr<Rig> make_rig([[maybe_unused]] const Device& device) {
#ifdef ROWFLOW_HAS_CUDA
  if (device.backend() == Backend::cuda) {
    return make_gpu_rig(device);
  }
#endif
  return make_cpu_rig();
}

} // namespace rowflow::bench
