// What the element offers on each pad, and the caps that it settles on.

#include "each_backend.hpp"
#include "rig.hpp"

namespace rowflow::test {
namespace {

enum Offer { never, best, second_best };

GstVideoInfo negotiate(const std::string& chain, const std::string& input) {
  Harness harness(Backend::reference, chain);
  harness.send_caps(input);
  return harness.output_video();
}

} // namespace

TEST_CASE("Upstream is offered only what can become what downstream wants") {
  const auto [chain, wanted, input, offered] =
      GENERATE(table<const char*, const char*, const char*, Offer>({
          {"blur", "video/x-raw,format=NV12", "video/x-raw,format=NV12", best},
          {"blur", "video/x-raw,format=NV12", "video/x-raw,format=I420", second_best},
          {"blur", "video/x-raw,width=64", "video/x-raw,width=65", never},
          {"blur", "video/x-raw", "video/x-raw,format=RGB16", never},
          {"blur", "video/x-raw", "video/x-raw,width=65536", never},
          {"blur", "ANY", "video/x-raw(memory:GLMemory)", never},
          {"gray", "video/x-raw,format=GRAY8", "video/x-raw,format=BGRx", best},
          {"gray", "video/x-raw,format=GRAY8", "video/x-raw,format=GRAY16_LE", second_best},
          {"gray", "video/x-raw,format=RGB", "video/x-raw", best},
          {"gray", "video/x-raw,format=RGB16", "video/x-raw", never},
          {"rotate(90)", "video/x-raw,format=YUY2", "video/x-raw,format=YUY2", never},
          {"blur", "ANY", "video/x-bayer", never},
          {"debayer", "video/x-raw,format=RGB", "video/x-bayer,format=rggb", best},
          {"debayer", "video/x-raw,format=RGB", "video/x-bayer,format=rggb12le", best},
          {"debayer", "video/x-raw,format=RGB", "video/x-raw,format=GRAY8", second_best},
          {"debayer", "video/x-raw,width=64", "video/x-bayer,width=66", never},
          {"debayer", "ANY", "video/x-bayer,format=rggb12be", never},
          {"debayer", "ANY", "video/x-raw,format=NV12", never},
          {"blur", "other/tensors", "video/x-raw", never},
          {"tensor", "video/x-raw", "video/x-raw", never},
          {"tensor", "other/tensors,types=float32", "video/x-raw,format=NV12", best},
          {"tensor", "other/tensors,types=float16", "video/x-raw", never},
          {"tensor", "other/tensors,framerate=5/1", "video/x-raw,framerate=30/1", never},
          {"crop(0, 0, 8, 8)", "video/x-raw,width=8", "video/x-raw,width=640", best},
          {"rotate(90)", "video/x-raw,pixel-aspect-ratio=15/16",
           "video/x-raw,pixel-aspect-ratio=16/15", best},
          {"convert(nv12, range=full)", "video/x-raw,colorimetry=1:3:5:1",
           "video/x-raw,format=NV12,colorimetry=bt709", best},
          {"blur", "video/x-raw,colorimetry=1:3:5:1", "video/x-raw,colorimetry=bt709", second_best},
      }));
  CAPTURE(chain, wanted, input);
  Harness harness(Backend::reference, chain);
  gst_harness_set_sink_caps_str(harness.get(), wanted);
  GstPad* upstream = harness.get()->srcpad;
  CHECK(offers(upstream, input) == (offered != never));
  CHECK(offers(upstream, input, input) == (offered != never));
  // One that can send anything hears only of the best.
  CHECK(offers(upstream, input, "video/x-raw; video/x-bayer") == (offered == best));
}

TEST_CASE("Downstream is offered what the chain makes of the input, and then its conversions") {
  Harness harness(Backend::reference, "gray | crop(2, 2, 8, 6)");
  harness.send_caps(caps_text({Format::nv12, 64, 48}));
  GstPad* downstream = harness.get()->sinkpad;
  CHECK(offers(downstream, "video/x-raw,format=GRAY8,width=8,height=6,framerate=30/1"));
  const Ref<GstCaps> offered(gst_pad_peer_query_caps(downstream, nullptr));
  CHECK(text_in(gst_caps_get_structure(offered.get(), 0), "format") == "GRAY8");
  CHECK(offers(downstream, "video/x-raw,format=NV12,width=8,height=6"));
  CHECK_FALSE(offers(downstream, "video/x-raw,width=64"));
}

TEST_CASE("Gray keeps the range of its input") {
  const auto [input, range] = GENERATE(table<std::string, GstVideoColorRange>({
      {caps_text({Format::nv12, 64, 48}), GST_VIDEO_COLOR_RANGE_16_235},
      {caps_text({Format::yuy2, 64, 48}) + ",colorimetry=bt709", GST_VIDEO_COLOR_RANGE_16_235},
      {caps_text({Format::i420, 64, 48}) + ",colorimetry=1:4:0:0", GST_VIDEO_COLOR_RANGE_0_255},
      {caps_text({Format::rgb, 64, 48}), GST_VIDEO_COLOR_RANGE_0_255},
  }));
  CAPTURE(input);
  const GstVideoInfo output = negotiate("gray", input);
  CHECK(GST_VIDEO_INFO_FORMAT(&output) == GST_VIDEO_FORMAT_GRAY8);
  CHECK(output.colorimetry.range == range);
}

TEST_CASE("New levels are full range, in the caps too, and keep their bytes") {
  const std::string chain =
      GENERATE("blur | sobel | threshold(40)", "sobel", "canny(40, 90)", "otsu", "gray | equalize");
  const std::string after = GENERATE("fakesink", "video/x-raw,format={NV12,GRAY8} ! fakesink",
                                     "videoconvert ! video/x-raw,format=RGB ! fakesink",
                                     "videoconvert ! jpegenc ! fakesink");
  const int height = GENERATE(48, 600);
  CAPTURE(chain, after, height);
  const Run run = Pipeline(test_source({Format::nv12, 64, height}, 1, "smpte") +
                           element_text(Backend::cpu, chain) + " ! " + after)
                      .run();
  check_frames(run, chain, 1);
  CHECK(run.outputs[0].info.range == ColorRange::full);
}

TEST_CASE("A downstream that insists on limited range gets new levels converted to it") {
  Harness harness(Backend::reference, "threshold(128)");
  gst_harness_set_sink_caps_str(harness.get(), "video/x-raw,format=NV12,colorimetry=bt601");
  CHECK(harness.filter(flat({Format::nv12, 16, 8}, 200)).planes[0][0] == 235);
  CHECK(harness.filter(flat({Format::nv12, 16, 8}, 100)).planes[0][0] == 16);
}

TEST_CASE("A small crop of an HD frame is still BT.709, with the frame's rate and pixel shape") {
  const GstVideoInfo output = negotiate("crop(0, 0, 64, 48)", caps_text({Format::nv12, 1280, 720}) +
                                                                  ",pixel-aspect-ratio=4/3");
  CHECK(output.width == 64);
  CHECK(output.height == 48);
  CHECK(output.colorimetry.matrix == GST_VIDEO_COLOR_MATRIX_BT709);
  CHECK(output.fps_n == 30);
  CHECK(output.par_n == 4);
}

BACKEND_CASE("New caps take effect with the next frame") {
  const std::string chain = "gray | crop(2, 2, 8, 6)";
  Harness harness(backend, chain);
  for (const ImageInfo& info : {ImageInfo{Format::nv12, 64, 48}, ImageInfo{Format::nv12, 10, 8},
                                ImageInfo{Format::rgb, 33, 17}}) {
    const Picture picture = noise(info);
    harness.send_caps(caps_text(info));
    CHECK(harness.filter(picture) == expected(chain, picture));
  }
}

BACKEND_CASE("The rate may change, also to that of still pictures, and adds no latency") {
  Harness harness(backend, kEveryByte);
  gst_harness_set_upstream_latency(harness.get(), 5);
  const Picture picture = noise({Format::gray8, 20, 10});
  for (const int rate : {30, 0, 120}) {
    harness.send_caps(
        "video/x-raw,format=GRAY8,width=20,height=10,framerate=" + std::to_string(rate) + "/1");
    CHECK(harness.filter(picture) == expected(kEveryByte, picture));
    GstVideoInfo video;
    REQUIRE(gst_video_info_from_caps(&video, harness.output_caps().get()));
    CHECK(video.fps_n == rate);
    CHECK(gst_harness_query_latency(harness.get()) == 5);
  }
}

TEST_CASE("Memory that the element cannot reach is explained") {
  const auto [feature, reason] = GENERATE(table<std::string, std::string>({
      {"memory:NVMM", "libnvbufsurface"},
      {"memory:CUDAMemory", "cudadownload"},
  }));
  Harness harness(Backend::cpu, kEveryByte);
  const Ref<GstCaps> caps(gst_caps_from_string(
      ("video/x-raw(" + feature + "),format=NV12,width=64,height=48,framerate=30/1").c_str()));
  const Ref<GstCaps> known(gst_pad_get_pad_template_caps(harness.get()->srcpad->peer));
  if (NvmmBuffer::is_available() || !gst_caps_can_intersect(caps.get(), known.get())) {
    return;
  }
  CHECK_FALSE(gst_pad_peer_query_accept_caps(harness.get()->srcpad, caps.get()));
  REQUIRE(harness.messages().warnings.size() == 1);
  CHECK_THAT(harness.messages().warnings[0], mentions(reason));
}

TEST_CASE("A source that is free to choose is not given the size of the crop") {
  const std::string chain = "crop(8, 8, 16, 16)";
  const Run run =
      Pipeline("videotestsrc num-buffers=1 ! " + element_text(Backend::reference, chain) +
               " ! video/x-raw,width=16,height=16 ! fakesink")
          .run();
  REQUIRE(run.outputs.size() == 1);
  CHECK(run.outputs[0] == expected(chain, run.inputs[0]));
}

TEST_CASE("A crop outside the frame is a bus error in the SDK's words") {
  const std::string chain = "crop(60, 0, 16, 16)";
  const ImageInfo info{Format::gray8, 64, 48};
  const Run run = Pipeline("videotestsrc num-buffers=1 ! " + caps_text(info) + " ! " +
                           element_text(Backend::reference, chain) + " ! fakesink")
                      .run();
  CHECK(run.outputs.empty());
  REQUIRE(run.messages.errors.size() == 1);
  CHECK_THROWS_WITH(Chain::parse(chain).output_info(info), run.messages.errors[0]);
}

TEST_CASE("A chain that fits no format posts its own error") {
  Harness harness(Backend::reference, "histogram(low=200, high=100)");
  CHECK_FALSE(harness.try_caps(caps_text({Format::gray8, 64, 48})));
  CHECK(harness.messages().last_error_is(GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS));
}

TEST_CASE("A quarter turn inverts the pixel aspect ratio") {
  const auto pixel_width = [](const char* chain) {
    return negotiate(chain, "video/x-raw,format=I420,width=720,height=576,framerate=25/1,"
                            "pixel-aspect-ratio=16/15")
        .par_n;
  };
  CHECK(pixel_width("rotate(90)") == 15);
  CHECK(pixel_width("blur | transpose") == 15);
  CHECK(pixel_width("rotate(180)") == 16);
  CHECK(pixel_width("transpose | rotate(270)") == 16);
}

TEST_CASE("A format that the chain refuses is explained") {
  Harness harness(Backend::reference, "rotate(90)");
  CHECK_FALSE(harness.try_caps(caps_text({Format::yuy2, 64, 48})));
  REQUIRE(harness.messages().warnings.size() == 1);
  CHECK_THAT(harness.messages().warnings[0], mentions("4:2:2"));
}

TEST_CASE("Caps that the chain does not fit post one error, however often they are sent") {
  Harness harness(Backend::reference, "crop(60, 0, 16, 16)");
  const Ref<GstCaps> caps(gst_caps_from_string(caps_text({Format::gray8, 64, 48}).c_str()));
  const Ref<GstEvent> event(gst_event_new_caps(caps.get()));
  const Ref<GstPad> pad(gst_element_get_static_pad(harness.element(), "sink"));
  for (int attempt = 0; attempt < 3; ++attempt) {
    CHECK_FALSE(gst_pad_send_event(pad.get(), gst_event_ref(event.get())));
  }
  CHECK(harness.messages().errors.size() == 1);
  CHECK(harness.messages().last_error_is(GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS));

  const Picture wider = noise({Format::gray8, 80, 48});
  CHECK(harness.filter(wider) == expected("crop(60, 0, 16, 16)", wider));
}

} // namespace rowflow::test
