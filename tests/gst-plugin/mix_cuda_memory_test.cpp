#include "mix_rig.hpp"
#include "support/catch.hpp"
#include "support/gpu.hpp"

namespace rowflow::test {

TEST_CASE("A mix takes CUDAMemory on any of its pads with no copy", "[gpu]") {
  if (const auto gpu = open_gpu()) {
    constexpr ImageInfo kFrame{Format::nv12, 64, 48};
    const std::string upload = "cudaupload ! video/x-raw(memory:CUDAMemory) ! ";
    const bool is_main_on_gpu = GENERATE(true, false);
    Pipeline pipeline(test_source(kFrame, 6, "ball") + "identity name=right ! " + upload +
                      "filter.sink_right " + test_source(kFrame, 6) + "identity name=main ! " +
                      (is_main_on_gpu ? upload : "") + mix_text(Backend::cuda, kBlend) +
                      (is_main_on_gpu ? " ! cudadownload" : "") +
                      " ! video/x-raw ! fakesink name=end");
    CHECK(check_mixed(pipeline, kBlend, 6) == 0);
  }
}

} // namespace rowflow::test
