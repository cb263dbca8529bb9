// 10-bit video.

#include "each_backend.hpp"
#include "rig.hpp"

namespace rowflow::test {

BACKEND_CASE("A 10-bit file runs through decodebin, and its gray comes out right") {
  // It outranks libde265dec, which gives 10 bits as garbage.
  if (!has_element("avdec_h265")) {
    skip("decoding 10-bit H.265 needs gstreamer1.0-libav");
    return;
  }
  const std::string between = GENERATE("", "videoconvert ! video/x-raw,format=P010_10LE ! ");
  const Run run = Pipeline("filesrc location=\"" ROWFLOW_TEST_DATA "/gray10.mkv\" ! decodebin ! " +
                           between + element_text(backend, "convert(gray8)") + " ! fakesink")
                      .run();
  CAPTURE(run.messages.errors);
  REQUIRE(run.outputs.size() == 20);
  CHECK(run.inputs[0].info.format == (between.empty() ? Format::i420_10le : Format::p010));
  CHECK(run.outputs.back() == flat({Format::gray8, 64, 64}, 156));
}

TEST_CASE("Only 10-bit YUV is converted to 10-bit YUV while downstream has a choice") {
  const auto [input, wanted, taken] = GENERATE(table<Format, std::string, Format>({
      {Format::gray16, "{P010_10LE,NV12}", Format::nv12},
      {Format::nv16, "{I420_10LE,I420}", Format::i420},
      {Format::gray16, "P010_10LE", Format::p010},
      {Format::i420_10le, "{I420,P010_10LE}", Format::p010},
      {Format::p010, "{NV12,RGB,I420_10LE}", Format::i420_10le},
      {Format::p010, "{RGB,NV12}", Format::nv12},
  }));
  CAPTURE(to_string(input), wanted);
  Harness harness(Backend::reference, "blur");
  gst_harness_set_sink_caps_str(harness.get(), ("video/x-raw,format=" + wanted).c_str());
  CHECK(harness.filter(noise({input, 34, 18})).info.format == taken);
}

TEST_CASE("An HDR stream keeps its transfer curve and its primaries") {
  Harness harness(Backend::reference, "resize(32, 16)");
  // Limited BT.2020, with the curve of SMPTE ST 2084.
  harness.send_caps(caps_text({Format::p010, 64, 32}) + ",colorimetry=(string)2:6:14:7");
  const GstVideoColorimetry color = harness.output_video().colorimetry;
  CHECK(color.matrix == GST_VIDEO_COLOR_MATRIX_BT2020);
  CHECK(color.primaries == GST_VIDEO_COLOR_PRIMARIES_BT2020);
  CHECK(color.transfer == 14);
}

} // namespace rowflow::test
