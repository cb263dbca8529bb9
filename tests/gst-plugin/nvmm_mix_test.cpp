// NVMM and dma-bufs on the pads of `rowflowmix`.

#include "mix_rig.hpp"
#include "nvidia_elements.hpp"

#include <gst/allocators/gstdmabuf.h>
#include <unistd.h>

namespace rowflow::test {
namespace {

constexpr ImageInfo kMixedSurface{Format::nv12, 64, 48};

} // namespace

JETSON_CASE("A mix reads surfaces and dma-bufs where they lie, and one that comes on both pads") {
  load_plugin();
  const Picture main = noise(kMixedSurface, 1);
  const Picture right = noise(kMixedSurface, 2);
  stand_in::board().cuda_imports_dmabuf = true;
  const Ref<GstAllocator> allocator(gst_dmabuf_allocator_new());
  const Ref<GstBuffer> dmabuf(gst_buffer_new());
  gst_buffer_append_memory(
      dmabuf.get(), gst_dmabuf_allocator_alloc(allocator.get(), dup(MemoryFile(8192).fd()), 8192));
  write_picture(right, dmabuf.get());
  const Ref<GstBuffer> surfaces[] = {camera_buffer(kMixedSurface), camera_buffer(kMixedSurface)};
  const std::string nvmm = nvmm_caps(kMixedSurface);

  Mix mix(backend, kBlend, nullptr, "video/x-raw !");
  mix.send("right", capture(surfaces[1], right), nvmm, 0);
  mix.send("main", capture(surfaces[0], main), nvmm, 0);
  CHECK(mix.pull_picture() == expected(kBlend, main, right));
  mix.send("right", Ref<GstBuffer>(gst_buffer_ref(dmabuf.get())), caps_text(kMixedSurface),
           10 * kMs);
  mix.send("main", capture(surfaces[0], main), nvmm, 10 * kMs);
  CHECK(mix.pull_picture() == expected(kBlend, main, right));
  mix.send("right", capture(surfaces[0], main), nvmm, 20 * kMs);
  mix.send("main", capture(surfaces[0], main), nvmm, 20 * kMs);
  CHECK(mix.pull_picture() == main);
  CHECK(mix.stat("copies") == 0);
}

JETSON_CASE("A camera and a decoder are mixed into an encoder's surfaces with no copy") {
  Pipeline pipeline = board_pipeline(board_source("standindecoder", backend, kMixedSurface, 5) +
                                     "filter.sink_right " +
                                     board_source("standincamera", backend, kMixedSurface, 12) +
                                     mix_text(backend, kBlend) + " ! standinencoder name=encoder");
  std::vector<int> greens;
  const EncoderWatch watch(pipeline, [&](int /*color_format*/, const Picture& picture) {
    greens.push_back(picture.planes[0][0]);
  });
  play_to_end(pipeline);
  CHECK(greens == std::vector<int>(12, kGreen601[0]));
  CHECK(number_in(stats_of(pipeline.filter().get()).get(), "copies") == 0);
}

} // namespace rowflow::test
