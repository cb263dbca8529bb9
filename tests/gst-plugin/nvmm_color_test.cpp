// Colour through NVMM, where a surface's enum says what caps leave out.

#include "nvidia_elements.hpp"

#include <cstdlib>

namespace rowflow::test {
namespace {

/// Pure green in each of NV12's enums, by the formulas of the standards.
struct Green {
  int color_format;
  GstVideoColorMatrix matrix;
  GstVideoColorRange range;
  Color yuv;
};

constexpr Green kGreens[] = {
    {6, GST_VIDEO_COLOR_MATRIX_BT601, GST_VIDEO_COLOR_RANGE_16_235, kGreen601},
    {33, GST_VIDEO_COLOR_MATRIX_BT709, GST_VIDEO_COLOR_RANGE_16_235, {173, 42, 26}},
    {7, GST_VIDEO_COLOR_MATRIX_BT601, GST_VIDEO_COLOR_RANGE_0_255, {150, 44, 21}},
    {34, GST_VIDEO_COLOR_MATRIX_BT709, GST_VIDEO_COLOR_RANGE_0_255, {182, 30, 12}},
    {36, GST_VIDEO_COLOR_MATRIX_BT2020, GST_VIDEO_COLOR_RANGE_16_235, {164, 47, 25}},
};

/// GStreamer takes silent caps for BT.709 above 576 rows, and for BT.601 below.
constexpr ImageInfo kTall{Format::nv12, 64, 720};
constexpr ImageInfo kShort{Format::nv12, 64, 48};

Ref<GstBuffer> surface_with(const ImageInfo& info, int color_format, const Color& yuv) {
  return capture(camera_buffer(stand_in::SurfaceShape{color_format, info.width, info.height}),
                 painted(info, yuv));
}

/// Of RGBA, or of NV12 in BT.601. The wrong matrix or range is 9 or more off.
void check_is_green(const Picture& picture, int tolerance = 2) {
  const Picture green =
      painted(picture.info, picture.info.format == Format::nv12 ? kGreen601 : Color{0, 255, 0});
  int worst = 0;
  for (std::size_t plane = 0; plane < green.planes.size(); ++plane) {
    for (std::size_t i = 0; i < green.planes[plane].size(); ++i) {
      worst = std::max(worst, std::abs(picture.planes[plane][i] - green.planes[plane][i]));
    }
  }
  CAPTURE(picture);
  CHECK(worst <= tolerance);
}

} // namespace

JETSON_CASE("Where caps name no colorimetry a surface's enum rules, even if it changes") {
  const ImageInfo info = GENERATE(kTall, kShort);
  Harness harness(backend, "convert(rgba)");
  harness.send_caps(nvmm_caps(info));
  for (const Green& green : kGreens) {
    CAPTURE(info.height, green.color_format);
    check_is_green(
        read_output(harness, harness.transform(surface_with(info, green.color_format, green.yuv))));
  }
}

JETSON_CASE("Output surfaces keep the input's enum, and output caps state it") {
  const ImageInfo info = GENERATE(kTall, kShort);
  const std::string chain = GENERATE(as<std::string>{}, "sharpen", "resize(32, 600)");
  const bool stays_in_nvmm = GENERATE(true, false);
  Harness harness(backend, chain);
  gst_harness_set_sink_caps_str(harness.get(), stays_in_nvmm ? kAnyNvmm : "video/x-raw");
  harness.send_caps(nvmm_caps(info));
  for (const Green& green : kGreens) {
    CAPTURE(info.height, chain, stays_in_nvmm, green.color_format);
    const Ref<GstBuffer> output =
        harness.transform(surface_with(info, green.color_format, green.yuv));
    const Picture picture = read_output(harness, output);
    CHECK(picture == painted(picture.info, green.yuv));
    CHECK(gst_structure_has_field(gst_caps_get_structure(harness.output_caps().get(), 0),
                                  "colorimetry"));
    CHECK(harness.output_video().colorimetry.matrix == green.matrix);
    CHECK(harness.output_video().colorimetry.range == green.range);
    if (stays_in_nvmm) {
      CHECK(stand_in::shape_of(surface_in(output.get())).color_format == green.color_format);
    }
  }
}

JETSON_CASE("Caps that name a colorimetry rule over a surface's enum") {
  Harness harness(backend, "convert(rgba)");
  harness.send_caps(nvmm_caps(kShort) + ",colorimetry=bt709");
  check_is_green(read_output(harness, harness.transform(surface_with(kShort, 6, kGreens[1].yuv))));
}

JETSON_CASE("An output surface's enum is true of its pixels, in a format with few enums too") {
  const std::string format = GENERATE(as<std::string>{}, "YUY2", "UYVY", "Y42B", "Y444", "I420",
                                      "NV16", "NV24", "P010_10LE", "I420_10LE");
  const std::string colorimetry =
      GENERATE(as<std::string>{}, "bt601", "bt709", "1:3:5:1", "bt2020");
  const std::string wanted = GENERATE_COPY(as<std::string>{}, "", ",format=" + format);
  CAPTURE(format, colorimetry, wanted);
  Pipeline pipeline = board_pipeline(
      test_source({Format::rgba, 64, 48}, 1, "green") +
      "videoconvert dither=none ! video/x-raw,format=" + format + ",colorimetry=(string)" +
      colorimetry + " ! " + element_text(backend, kEveryByte) + " ! " + kAnyNvmm + wanted +
      " ! standinconverter ! video/x-raw,format=NV12 ! fakesink name=sink");
  std::vector<Picture> shown;
  const Probe out(
      pipeline.element("sink").get(), "sink",
      [&](GstBuffer* buffer, const GstCaps* caps) { shown.push_back(read_picture(buffer, caps)); });
  play_to_end(pipeline);
  check_is_green(shown.at(0), 4); // GStreamer converts twice, in 8 bits.
}

JETSON_CASE("A 1080p camera keeps NV12 and its colours through a converter to an encoder") {
  constexpr ImageInfo kFullHd{Format::nv12, 1920, 1080};
  constexpr int kFrames = 6;
  const std::string converter =
      GENERATE(as<std::string>{}, "standinconverter", "standinconverter bl-output=false");
  CAPTURE(converter);
  Pipeline pipeline =
      board_pipeline("standincamera num-buffers=" + std::to_string(kFrames) + " ! " + converter +
                     " ! " + element_text(backend, "sharpen") + " ! standinencoder name=encoder");
  const Picture green = painted(kFullHd, kGreen601);
  std::vector<int> color_formats;
  int green_frames = 0;
  const EncoderWatch watch(pipeline, [&](int color_format, const Picture& picture) {
    color_formats.push_back(color_format);
    green_frames += picture == green ? 1 : 0;
  });
  play_to_end(pipeline);
  CHECK(color_formats == std::vector<int>(kFrames, 6));
  CHECK(green_frames == kFrames);
  CHECK(number_in(stats_of(pipeline.filter().get()).get(), "copies") == 0);
}

JETSON_CASE("Edges keep their bytes in NVMM, in a surface that says full range") {
  const std::string chain = "blur | sobel";
  const auto [format, input, output] = GENERATE(table<Format, int, int>({
      {Format::nv12, 6, 7},
      {Format::nv12, 33, 34},
      {Format::nv12, 36, 7}, // There is no value for BT.2020 in full range, and gray has no matrix.
      {Format::p010, 38, 39},
      {Format::nv16, 50, 54},
  }));
  CAPTURE(input);
  const Picture picture = expected("gaussian(9)", noise({format, 64, 48}));
  Harness harness(backend, chain);
  gst_harness_set_sink_caps_str(harness.get(), kAnyNvmm);
  harness.send_caps(nvmm_caps(picture.info));
  const Ref<GstBuffer> result =
      harness.transform(capture(camera_buffer(stand_in::SurfaceShape{input, 64, 48}), picture));
  CHECK(read_output(harness, result) == expected(chain, picture));
  CHECK(stand_in::shape_of(surface_in(result.get())).color_format == output);
  CHECK(harness.output_video().colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255);
}

JETSON_CASE("A new rate keeps what motion has learned from surfaces that tell their own colours") {
  Harness harness(backend, "motion(rate=0)");
  const auto motion = [&](int level) {
    return read_output(harness, harness.transform(surface_with(kShort, 34, {level, 128, 128})))
        .planes[0][0];
  };
  harness.send_caps(nvmm_caps(kShort));
  CHECK(motion(100) == 0);
  harness.send_caps(std::string(kAnyNvmm) + ",format=NV12,width=64,height=48,framerate=5/1");
  CHECK(motion(130) == 30);
}

} // namespace rowflow::test
