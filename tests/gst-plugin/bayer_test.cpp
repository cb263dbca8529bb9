// Raw sensors: Bayer caps, and mosaics that come as gray.

#include "each_backend.hpp"
#include "rig.hpp"

namespace rowflow::test {
namespace {

constexpr const char* kCamera =
    "debayer | white_balance(auto) | color_matrix([1.6 -0.4 -0.2; -0.3 1.5 -0.2; 0 -0.5 1.5]) | "
    "gamma(2.2) | convert(nv12)";

std::string bayer_caps(const std::string& format, int width, int height) {
  return "video/x-bayer,format=" + format + ",width=" + std::to_string(width) +
         ",height=" + std::to_string(height) + ",framerate=30/1";
}

/// With no meta, as Bayer comes.
Ref<GstBuffer> bayer_buffer(const Picture& picture, std::size_t stride, std::size_t tail = 0) {
  const gsize size = stride * picture.info.height + tail;
  Ref<GstBuffer> buffer(gst_buffer_new_allocate(nullptr, size, nullptr));
  gst_buffer_memset(buffer.get(), 0, 0xA5, size);
  const std::size_t row = row_bytes(picture.info);
  for (int y = 0; y < picture.info.height; ++y) {
    gst_buffer_fill(buffer.get(), y * stride, &picture.planes[0][y * row], row);
  }
  return buffer;
}

Picture mosaic_of(Format format, int width, int height, int bits) {
  Picture picture = noise({format, width, height});
  for (std::size_t high = 1; bits > 8 && high < picture.planes[0].size(); high += 2) {
    picture.planes[0][high] &= (1 << (bits - 8)) - 1;
  }
  return picture;
}

bool has_deep_bayer() {
  load_plugin();
  guint major = 0;
  guint minor = 0;
  guint other = 0;
  gst_version(&major, &minor, &other, &other);
  return minor >= 24;
}

void check_camera(Backend backend, const std::string& format, int width) {
  CAPTURE(format, width);
  const Run run = Pipeline("videotestsrc num-buffers=3 ! " + bayer_caps(format, width, 48) + " ! " +
                           element_text(backend, kCamera) + " ! fakesink")
                      .run();
  check_frames(run, kCamera, 3);
  CHECK(run.foreign_inputs == 0);
  CHECK(number_in(run.stats.get(), "copies") == 0);
}

} // namespace

BACKEND_CASE("The pattern in caps gives the source's own colours") {
  const std::string format = GENERATE("rggb", "bggr", "grbg", "gbrg");
  CAPTURE(format);
  const Run run =
      Pipeline("videotestsrc num-buffers=1 pattern=solid-color foreground-color=0xffc86432 ! " +
               bayer_caps(format, 34, 18) + " ! " + element_text(backend, "debayer") +
               " ! fakesink")
          .run();
  REQUIRE(run.outputs.size() == 1);
  Picture orange = flat({Format::rgb, 34, 18}, 0);
  for (std::size_t i = 0; i < orange.planes[0].size(); ++i) {
    orange.planes[0][i] = 200 >> i % 3;
  }
  CHECK(run.outputs[0] == orange);
}

BACKEND_CASE("A raw camera becomes NV12 with no copy") {
  check_camera(backend, "grbg", GENERATE(64, 66));
}

BACKEND_CASE("A deep raw camera becomes NV12 with no copy") {
  if (!has_deep_bayer()) {
    skip("videotestsrc makes deep Bayer from GStreamer 1.24");
    return;
  }
  check_camera(backend, GENERATE("rggb10le", "bggr12le", "gbrg16le"), GENERATE(64, 66));
}

TEST_CASE("A source that has Bayer is asked for it") {
  const std::string after = GENERATE("video/x-raw", "video/x-raw,format=RGB");
  const Run run = Pipeline("videotestsrc num-buffers=1 ! " +
                           element_text(Backend::reference, "debayer | convert(rgb)") + " ! " +
                           after + " ! fakesink")
                      .run();
  check_frames(run, "debayer | convert(rgb)", 1);
  CHECK(run.inputs[0].info.mosaic != Mosaic::none);
}

TEST_CASE("A source is asked first for the pattern and the depth that the chain names") {
  const auto input_of = [](const std::string& chain) {
    return Pipeline("videotestsrc num-buffers=1 ! " + element_text(Backend::reference, chain) +
                    " ! fakesink")
        .run()
        .inputs.at(0)
        .info;
  };
  CHECK(input_of("debayer(grbg)").mosaic == Mosaic::grbg);
  CHECK(input_of("debayer(rggb, bits=10)").format == Format::gray16);
}

BACKEND_CASE("Caps tell the bits of a deep mosaic, unless the chain does") {
  const auto [format, chain, meaning] = GENERATE(table<std::string, std::string, std::string>({
      {"rggb10le", "debayer", "debayer(rggb, bits=10)"},
      {"gbrg12le", "debayer(black=64)", "debayer(gbrg, bits=12, black=64)"},
      {"bggr14le", "debayer", "debayer(bggr, bits=14)"},
      {"grbg16le", "debayer", "debayer(grbg)"},
      {"rggb10le", "debayer(shift=2)", "debayer(rggb, bits=10, shift=2)"},
      {"rggb16le", "debayer(bggr, bits=11)", "debayer(bggr, bits=11)"},
  }));
  CAPTURE(format, chain);
  const Picture picture = mosaic_of(Format::gray16, 34, 6, 10);
  Harness harness(backend, chain + " | convert(rgb)");
  harness.send_caps(bayer_caps(format, 34, 6));
  CHECK(harness.read(harness.transform(bayer_buffer(picture, 72))) ==
        expected(meaning + " | convert(rgb)", picture));
}

BACKEND_CASE("The stride of Bayer follows from the size of its buffer") {
  const Picture picture = noise({Format::gray8, 34, 6});
  const Picture result = expected("debayer(gbrg)", picture);
  Harness harness(backend, "debayer");
  harness.send_caps(bayer_caps(GENERATE("gbrg", "gbrgle"), 34, 6));
  for (const int stride : {36, 34, 64}) {
    CAPTURE(stride);
    CHECK(harness.read(harness.transform(bayer_buffer(picture, stride))) == result);
  }
  CHECK(harness.read(harness.transform(bayer_buffer(picture, 36, 4096 - 36 * 6))) == result);

  Ref<GstBuffer> described = bayer_buffer(picture, 40, 60);
  gsize offsets[GST_VIDEO_MAX_PLANES] = {};
  gint strides[GST_VIDEO_MAX_PLANES] = {40};
  gst_buffer_add_video_meta_full(described.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_GRAY8,
                                 34, 6, 1, offsets, strides);
  CHECK(harness.read(harness.transform(std::move(described))) == result);

  Ref<GstBuffer> from_v4l2 = bayer_buffer(picture, 64);
  gst_buffer_add_video_meta_full(from_v4l2.get(), GST_VIDEO_FRAME_FLAG_NONE,
                                 GST_VIDEO_FORMAT_ENCODED, 34, 6, 0, offsets, strides);
  CHECK(harness.read(harness.transform(std::move(from_v4l2))) == result);
}

TEST_CASE("Bytes after a Bayer frame are not taken for a stride that no driver uses") {
  const auto [width, height, bits, stride, tail] = GENERATE(table<int, int, int, int, int>({
      {1280, 1024, 8, 1280, 1024},
      {1280, 1024, 8, 1280, 4096},
      {1280, 1024, 8, 1280, 16384},
      {640, 480, 10, 1280, 960},
      {1282, 100, 8, 1282, 70},
      {1300, 100, 8, 1344, 0},        // Rows of whole cache lines,
      {1300, 100, 8, 1344, 768},      // in whole pages,
      {1300, 100, 8, 1344, 2 * 1344}, // or with two rows of the sensor's own data.
      {1300, 100, 10, 2624, 0},
      {1280, 100, 8, 1408, 0}, // A Jetson's preferred_stride.
  }));
  CAPTURE(width, height, bits, stride, tail);
  const Picture picture = mosaic_of(bits > 8 ? Format::gray16 : Format::gray8, width, height, bits);
  Harness harness(Backend::cpu, "debayer | crop(0, 90, 64, 8) | convert(rgb)");
  harness.send_caps(bayer_caps(bits > 8 ? "rggb10le" : "rggb", width, height));
  CHECK(harness.read(harness.transform(bayer_buffer(picture, stride, tail))) ==
        expected("crop(0, 0, 128, 100) | debayer(rggb, bits=" + std::to_string(bits) +
                     ") | crop(0, 90, 64, 8) | convert(rgb)",
                 picture));
}

BACKEND_CASE("A sample beyond the bits of its caps is a bus error that names shift") {
  const Picture at_the_top = flat({Format::gray16, 34, 6}, 0xC0);
  Harness harness(backend, "debayer");
  harness.send_caps(bayer_caps("rggb10le", 34, 6));
  CHECK(harness.push(bayer_buffer(at_the_top, 72)) == GST_FLOW_ERROR);
  CHECK(gst_harness_buffers_received(harness.get()) == 0);
  REQUIRE(harness.messages().errors.size() == 1);
  CHECK_THAT(harness.messages().errors[0], mentions("shift"));
}

TEST_CASE("A Bayer buffer that is too small is an error") {
  Harness harness(Backend::reference, "debayer");
  harness.send_caps(bayer_caps("rggb12le", 34, 6));
  CHECK(harness.push(bayer_buffer(noise({Format::gray8, 34, 6}), 36)) == GST_FLOW_ERROR);
  CHECK_THAT(harness.messages().errors.at(0), mentions("Bayer") && mentions("too small"));
}

BACKEND_CASE("A mosaic may come as gray, and rgb48 leaves as what downstream takes") {
  const auto [format, chain, wanted] = GENERATE(table<Format, std::string, Format>({
      {Format::gray8, "debayer(grbg)", Format::rgb},
      {Format::gray16, "debayer(grbg, bits=10, shift=6)", Format::nv12},
      {Format::gray16, "debayer(rggb) | gamma(2.2)", Format::bgrx},
  }));
  CAPTURE(chain);
  const Run run = Pipeline(test_source({format, 34, 18}, 2) + element_text(backend, chain) + " ! " +
                           caps_text({wanted, 34, 18}) + " ! fakesink")
                      .run();
  check_frames(run, chain + " | convert(" + std::string(to_string(wanted)) + ")", 2);
}

TEST_CASE("A converter upstream is not made to cut a mosaic to 8 bits") {
  const std::string chain = "debayer(grbg, bits=10, shift=6)";
  const Run run =
      Pipeline(test_source({Format::gray16, 34, 18}, 1) + "videoconvert ! " +
               element_text(Backend::reference, chain) + " ! video/x-raw,format=RGB ! fakesink")
          .run();
  check_frames(run, chain + " | convert(rgb)", 1);
}

TEST_CASE("Gray with no pattern in the chain is an error that says to give one") {
  Harness harness(Backend::reference, "debayer");
  CHECK_FALSE(harness.try_caps(caps_text({Format::gray16, 34, 18})));
  CHECK_THAT(harness.messages().errors.at(0), mentions("debayer(rggb)"));
}

TEST_CASE("Bayer needs debayer, at the start and while playing") {
  Harness refusing(Backend::reference, "blur");
  CHECK_FALSE(refusing.try_caps(bayer_caps("rggb", 8, 4)));
  CHECK_THAT(refusing.messages().warnings.at(0), mentions("needs debayer"));

  const Picture picture = noise({Format::gray8, 8, 4});
  Harness harness(Backend::reference, "debayer");
  harness.send_caps(bayer_caps("rggb", 8, 4));
  harness.set_chain("blur");
  CHECK(harness.read(harness.transform(bayer_buffer(picture, 8))) ==
        expected("debayer(rggb)", picture));
  CHECK_THAT(harness.messages().warnings.at(0), mentions("keeping") && mentions("needs debayer"));
}

} // namespace rowflow::test
