// Resized frames, and what their caps and metas then say.

#include "each_backend.hpp"
#include "rig.hpp"

#include <algorithm>
#include <utility>

namespace rowflow::test {
namespace {

constexpr ImageInfo kWide{Format::nv12, 64, 36};

} // namespace

BACKEND_CASE("Caps have the size that the chain resizes to") {
  const std::string chain = GENERATE("resize(20, 30)", "resize(20, 30, fit=letterbox)");
  const Run run = Pipeline(test_source(kWide, 2) + element_text(backend, chain) +
                           " ! video/x-raw,width=20,height=30 ! fakesink")
                      .run();
  check_frames(run, chain, 2);
}

TEST_CASE("The pixel aspect ratio keeps a resized picture's shape") {
  const auto [chain, input, output] = GENERATE(table<std::string, std::string, std::string>({
      {"resize(32, 18)", "", "1/1"},
      {"resize(32, 32)", "", "16/9"},
      {"resize(32, 32)", "3/4", "4/3"},
      {"resize(32, 32, fit=letterbox)", "3/4", "1/1"},
      {"blur | crop(0, 0, 36, 36) | resize(18, 36) | crop(0, 0, 8, 8)", "", "2/1"},
      {"rotate(90) | resize(36, 32)", "3/4", "2/3"},
      {"resize(32, 36) | transpose", "", "1/2"},
      {"rotate(180) | resize(32, 36) | resize(50, 50, fit=letterbox)", "", "1/1"},
      {"resize(32, 32) | resize(64, 36)", "", "1/1"},
      {"gray | resize(32, 32) | blur", "", "16/9"},
      {"gray | resize(32, 32, fit=letterbox)", "3/4", "1/1"},
      {"resize(32, 32)", "0/1", "16/9"},
  }));
  CAPTURE(chain, input);
  Harness harness(Backend::reference, chain);
  harness.send_caps(caps_text(kWide) + (input.empty() ? "" : ",pixel-aspect-ratio=" + input));
  const GstVideoInfo video = harness.output_video();
  CHECK(std::to_string(video.par_n) + '/' + std::to_string(video.par_d) == output);
}

TEST_CASE("A stretched picture takes the pixel aspect that downstream needs") {
  const auto [wanted, taken] = GENERATE(table<std::string, std::string>({
      {"pixel-aspect-ratio=1/1", "1/1"},
      {"pixel-aspect-ratio=1/1,format=RGB", "1/1"},
      {"pixel-aspect-ratio={4/3,1/1,10/11}", "1/1"},
      {"pixel-aspect-ratio=[9/8,2/1]", "9/8"},
      {"pixel-aspect-ratio=[1/2,2/1]", "1280/1281"},
  }));
  CAPTURE(wanted);
  const Run run = Pipeline(test_source({Format::nv12, 1280, 720}, 1) +
                           element_text(Backend::cpu, "resize(854, 480)") + " ! video/x-raw," +
                           wanted + " ! fakesink")
                      .run();
  const bool converts = wanted.find("RGB") != std::string::npos;
  check_frames(run, converts ? "resize(854, 480) | convert(rgb)" : "resize(854, 480)", 1);
  const PixelAspect aspect = run.outputs[0].info.aspect;
  CHECK(std::to_string(aspect.width) + '/' + std::to_string(aspect.height) == taken);
  CHECK(run.messages.warnings.empty());
}

TEST_CASE("A stretched picture has its own pixel aspect again once downstream takes that") {
  Harness harness(Backend::reference, "resize(32, 32)");
  for (const auto& [wanted, width] :
       {std::pair("video/x-raw,pixel-aspect-ratio=1/1", 1), {"video/x-raw", 16}}) {
    gst_harness_set_sink_caps_str(harness.get(), wanted);
    CHECK(harness.filter(noise(kWide)).info.aspect.width == width);
  }
}

BACKEND_CASE("A letterbox fits the picture as it is shown") {
  // PAL's 16:9 frame is 360 rows of a square of 640.
  Harness harness(backend, "resize(640, 640, fit=letterbox)");
  const Picture white = flat({Format::gray8, 720, 576}, 255);
  harness.send_caps(caps_text(white.info) + ",pixel-aspect-ratio=64/45");
  const std::vector<std::uint8_t> result = harness.filter(white).planes[0];
  CHECK(std::count(result.begin(), result.end(), 255) == 640 * 360);
  CHECK(result[140 * 640] == 255);
}

TEST_CASE("A letterbox is not passed off as having other pixels than square ones") {
  const Run run = Pipeline(test_source(kWide, 1) +
                           element_text(Backend::reference, "resize(32, 32, fit=letterbox)") +
                           " ! video/x-raw,pixel-aspect-ratio=4/3 ! fakesink")
                      .run();
  CHECK(run.outputs.empty());
  CHECK_THAT(run.messages.warnings.at(0),
             mentions("downstream does not take") && mentions("pixel-aspect-ratio=(fraction)1/1"));
}

TEST_CASE("Downstream's size reaches a scaler through a turn, and not through a resize or a crop") {
  const auto [chain, width, height] = GENERATE(table<std::string, int, int>({
      {"rotate(90)", 30, 20},
      {"transpose | blur | rotate(270)", 20, 30},
      {"resize(20, 30)", 64, 36},
      {"crop(0, 0, 20, 30)", 64, 36},
  }));
  CAPTURE(chain);
  const Run run =
      Pipeline(test_source(kWide, 1) + "videoscale ! " + element_text(Backend::reference, chain) +
               " ! video/x-raw,width=20,height=30 ! fakesink")
          .run();
  check_frames(run, chain, 1);
  CHECK(run.inputs[0].info.width == width);
  CHECK(run.inputs[0].info.height == height);
}

TEST_CASE("A resized HD frame is still BT.709") {
  Harness harness(Backend::reference, "resize(64, 36)");
  harness.send_caps(caps_text({Format::nv12, 1280, 720}));
  CHECK(harness.output_video().colorimetry.matrix == GST_VIDEO_COLOR_MATRIX_BT709);
}

TEST_CASE("Metas of the layout do not outlast a resize or a tensor") {
  Harness harness(Backend::reference, GENERATE("resize(32, 18)", "tensor"));
  harness.send_caps(caps_text(kWide));
  Ref<GstBuffer> input = to_buffer(noise(kWide), {{64, 64}, {0, 64 * 36}});
  GstVideoCropMeta* hint = gst_buffer_add_video_crop_meta(input.get());
  hint->width = 40;
  hint->height = 30;
  const Ref<GstCaps> clock(gst_caps_new_empty_simple("timestamp/x-test"));
  gst_buffer_add_reference_timestamp_meta(input.get(), clock.get(), 42, 1);

  const Ref<GstBuffer> output = harness.transform(std::move(input));
  CHECK(gst_buffer_get_video_crop_meta(output.get()) == nullptr);
  CHECK(gst_buffer_get_video_meta(output.get()) == nullptr);
  CHECK(gst_buffer_get_reference_timestamp_meta(output.get(), clock.get()) != nullptr);
}

} // namespace rowflow::test
