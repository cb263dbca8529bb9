// rowflow-bench-pipelines: what GStreamer costs around a filter on the GPU. It prints Markdown.

#include "cases/catalogue.hpp"
#include "pipelines/frames.hpp"
#include "pipelines/measures.hpp"

#include <cstdio>

namespace rowflow::bench {
namespace {

constexpr int kPipelines = 8;

bool has_cuda_memory() {
  const Ref<GstHarness> harness = start_element("copy");
  GstCaps* caps = gst_caps_from_string(kCudaCaps);
  const bool accepted = gst_pad_peer_query_accept_caps(harness->srcpad, caps);
  gst_caps_unref(caps);
  return accepted;
}

void report() {
  const Device device = Device::open(Backend::cuda);
  std::printf("%s, GStreamer %d.%d, 1920x1080 NV12\n\n", device.name().c_str(), GST_VERSION_MAJOR,
              GST_VERSION_MINOR);
  std::puts(
      "| Memory | Statistics | Element, us | SDK call, us | Added, us |\n|---|---|---|---|---|");
  for (const Memory memory : {Memory::mapped, Memory::device}) {
    if (memory == Memory::device && !has_cuda_memory()) {
      continue;
    }
    for (const std::string chain : {kEdges, kEdgesWithHistogram}) {
      const Overhead time = measure_overhead(device, chain, memory);
      std::printf("| %s | %s | %.1f | %.1f | %.1f |\n",
                  memory == Memory::device ? "CUDAMemory" : "mapped",
                  chain == kEdges ? "none" : "a histogram, as message and meta", time.element_us,
                  time.sdk_us, time.element_us - time.sdk_us);
    }
  }
  const Throughput rate = measure_throughput(device, kEdges, kPipelines);
  std::printf("\n%d pipelines: %.0f frames a second, which is %.0f%% of the copy kernel's %.0f\n",
              kPipelines, rate.pipelines, 100 * rate.pipelines / rate.copy_kernel,
              rate.copy_kernel);
}

} // namespace
} // namespace rowflow::bench

int main(int argc, char* argv[]) try {
  gst_init(&argc, &argv);
  rowflow::bench::report();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "rowflow-bench-pipelines: %s\n", error.what());
  return 1;
}
