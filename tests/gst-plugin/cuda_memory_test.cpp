// CUDAMemory, between GStreamer's own cudaupload and cudadownload.

#include "each_backend.hpp"
#include "rig.hpp"

namespace rowflow::test {
namespace {

constexpr ImageInfo kCudaFrame{Format::nv12, 322, 50};
constexpr const char* kOnGpu = " ! video/x-raw(memory:CUDAMemory) ! ";
constexpr const char* kInSystem = " ! video/x-raw ! ";

/// Runs the elements between a test source and a sink in system memory. The frames at the sink must
/// be those of the source through `chain`. Returns the features of the caps on each side of
/// `filter`.
std::string check_pipeline(const ImageInfo& info, const std::string& elements,
                           const std::string& chain) {
  constexpr std::size_t kFrames = 12;
  CAPTURE(elements, to_string(info.format));
  Pipeline pipeline(test_source(info, kFrames) + "identity name=start ! " + elements + kInSystem +
                    "fakesink name=end");
  std::vector<Picture> sent;
  std::vector<Picture> arrived;
  std::string sides[2];
  const auto record = [](std::vector<Picture>& pictures) {
    return [&](GstBuffer* buffer, const GstCaps* caps) {
      pictures.push_back(read_picture(buffer, caps));
    };
  };
  const auto name = [](std::string& side) {
    return [&](GstBuffer* /*buffer*/, const GstCaps* caps) {
      side = gst_caps_features_contains(gst_caps_get_features(caps, 0), "memory:CUDAMemory")
                 ? "cuda"
                 : "system";
    };
  };
  const Probe start(pipeline.element("start").get(), "src", record(sent));
  const Probe end(pipeline.element("end").get(), "sink", record(arrived));
  const Probe in(pipeline.filter().get(), "sink", name(sides[0]));
  const Probe out(pipeline.filter().get(), "src", name(sides[1]));

  const Messages messages = pipeline.play();
  CAPTURE(messages.errors, messages.warnings);
  REQUIRE(arrived.size() == kFrames);
  for (std::size_t frame = 0; frame < kFrames; ++frame) {
    REQUIRE(arrived[frame] == expected(chain, sent[frame]));
  }
  const Ref<GstStructure> stats = stats_of(pipeline.filter().get());
  CHECK(number_in(stats.get(), "copies") == 0);
  CHECK(number_in(stats.get(), "registrations") == 0);
  CHECK(messages.copy_warnings.empty());
  return sides[0] + " to " + sides[1];
}

std::string filter(const std::string& chain, const std::string& name = "filter") {
  return element_text(Backend::automatic, chain, name);
}

} // namespace

TEST_CASE("CUDAMemory goes in and out with no copy", "[gpu]") {
  if (const auto gpu = open_gpu()) {
    const ImageInfo info{GENERATE(Format::nv12, Format::i420, Format::yuy2, Format::rgb,
                                  Format::bgra, Format::p010, Format::i420_10le),
                         322, 50};
    CHECK(check_pipeline(info, "cudaupload ! " + filter(kEveryByte) + " ! cudadownload",
                         kEveryByte) == "cuda to cuda");
  }
}

TEST_CASE("The kind of memory may differ between input and output", "[gpu]") {
  if (const auto gpu = open_gpu()) {
    const std::string chain = GENERATE(as<std::string>{}, kEveryByte, "histogram", "copy");
    CHECK(check_pipeline(kCudaFrame, filter(chain) + kOnGpu + "cudadownload", chain) ==
          "system to cuda");
    CHECK(check_pipeline(kCudaFrame, std::string("cudaupload") + kOnGpu + filter(chain), chain) ==
          "cuda to system");
  }
}

TEST_CASE("Gray comes out in system memory, since CUDAMemory has no such format", "[gpu]") {
  if (const auto gpu = open_gpu()) {
    CHECK(check_pipeline(kCudaFrame, "cudaupload ! " + filter("gray"), "gray") == "cuda to system");
  }
}

TEST_CASE("Elements in a row share one CUDA context, also with no other element to bring one",
          "[gpu]") {
  if (const auto gpu = open_gpu()) {
    const std::string between = GENERATE(as<std::string>{}, "identity", "queue", "tee ! queue",
                                         filter("histogram", "middle"));
    CHECK(check_pipeline(kCudaFrame,
                         filter("add(3)", "first") + kOnGpu + between + " ! " + filter(kEveryByte),
                         "add(3) | blur") == "cuda to system");
  }
}

TEST_CASE("Another element's work on the GPU is waited for", "[gpu]") {
  if (const auto gpu = open_gpu()) {
    CHECK(check_pipeline({Format::nv12, 1920, 1080},
                         std::string("cudaupload") + kOnGpu + "queue ! " + filter("invert") +
                             " ! queue ! cudadownload",
                         "invert") == "cuda to cuda");
  }
}

TEST_CASE("CUDAMemory of another context is still read right, with a warning", "[gpu]") {
  if (const auto gpu = open_gpu()) {
    Harness uploader(Backend::cuda, "copy");
    gst_harness_set_sink_caps_str(uploader.get(), "video/x-raw(memory:CUDAMemory)");
    uploader.send_caps(caps_text(kCudaFrame));
    const Picture picture = noise(kCudaFrame);
    Ref<GstBuffer> uploaded = uploader.transform(to_buffer(picture));

    Harness harness(Backend::cuda, kEveryByte);
    gst_harness_set_src_caps(harness.get(), uploader.output_caps().release());
    CHECK(harness.read(harness.transform(std::move(uploaded))) == expected(kEveryByte, picture));
    CHECK(harness.stat("copies") == 2);
    CHECK_THAT(harness.messages().copy_warnings.at(0), mentions("another CUDA context"));
  }
}

TEST_CASE("A CPU back end is not offered CUDAMemory") {
  Harness harness(Backend::cpu, kEveryByte);
  const Ref<GstCaps> offered(gst_pad_peer_query_caps(harness.get()->srcpad, nullptr));
  const Ref<GstCaps> on_gpu(gst_caps_from_string("video/x-raw(memory:CUDAMemory)"));
  CHECK_FALSE(gst_caps_is_empty(offered.get()));
  CHECK_FALSE(gst_caps_can_intersect(offered.get(), on_gpu.get()));
}

} // namespace rowflow::test
