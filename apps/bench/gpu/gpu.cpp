#include "gpu/gpu.hpp"

#include "backends/cuda/driver/memory.hpp"

namespace rowflow::bench {

Gpu::Gpu()
    : context_(std::make_shared<const Context>(detail::cuda::installed_driver(), DeviceOptions{})),
      current_(*context_), stream_(context_->make(driver().create_stream, driver().destroy_stream,
                                                  CU_STREAM_NON_BLOCKING)),
      start_(context_->make(driver().create_event, driver().destroy_event, CU_EVENT_DEFAULT)),
      stop_(context_->make(driver().create_event, driver().destroy_event, CU_EVENT_DEFAULT)) {}

int Gpu::attribute(CUdevice_attribute which) const {
  CUdevice device = 0;
  driver().get_context_device(&device);
  int value = 0;
  driver().get_attribute(&value, which, device);
  return value;
}

std::size_t Gpu::free_bytes() const {
  std::size_t available = 0;
  std::size_t total = 0;
  calls_.get_memory(&available, &total);
  return available;
}

void Gpu::copy(const std::uint8_t* from, std::uint8_t* to, std::size_t size) const {
  calls_.copy(detail::cuda::device_address(to), detail::cuda::device_address(from), size, stream());
}

std::function<void()> Gpu::capture(const std::function<void()>& enqueue) const {
  CUgraph recorded = nullptr;
  calls_.begin_capture(stream(), CU_STREAM_CAPTURE_MODE_RELAXED);
  try {
    enqueue();
  } catch (...) {
    // The next case needs the stream back.
    if (calls_.end_capture.unchecked(stream(), &recorded) == CUDA_SUCCESS) {
      calls_.destroy_graph.unchecked(recorded);
    }
    throw;
  }
  calls_.end_capture(stream(), &recorded);
  const Owned<CUgraph> graph(recorded, calls_.destroy_graph.unchecked);
  CUgraphExec instance = nullptr;
  calls_.instantiate(&instance, graph.get(), 0);
  const Owned<CUgraphExec> replay(instance, calls_.destroy_graph_exec.unchecked);
  return [this, replay] { calls_.launch_graph(replay.get(), stream()); };
}

double Gpu::elapsed_us(const std::function<void()>& enqueue) const {
  driver().record_event(start_.get(), stream());
  enqueue();
  driver().record_event(stop_.get(), stream());
  finish();
  float milliseconds = 0;
  calls_.get_elapsed_ms(&milliseconds, start_.get(), stop_.get());
  return milliseconds * 1e3;
}

} // namespace rowflow::bench
