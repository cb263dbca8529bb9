// The stand-ins have the quirks of NVIDIA's elements, without which other cases would prove
// nothing.

#include "nvidia_elements.hpp"

namespace rowflow::test {

TEST_CASE("The stand-in converter takes the last NVMM structure, or its input's format in a list") {
  const Jetson jetson(Backend::cpu);
  const auto [offered, chosen] = GENERATE(table<std::string, std::string>({
      {"video/x-raw,format=NV12; video/x-raw(memory:NVMM),format=NV12; "
       "video/x-raw(memory:NVMM),format=GRAY8",
       "GRAY8"},
      {"video/x-raw(memory:NVMM),format={RGBA,NV12,GRAY8}", "NV12"},
  }));
  Pipeline pipeline =
      board_pipeline(board_source("standincamera", Backend::cpu, {Format::nv12, 64, 48}, 1) +
                     "capsfilter caps=\"video/x-raw(memory:NVMM),colorimetry=bt709\" ! "
                     "standinconverter ! capsfilter caps=\"" +
                     offered + "\" ! fakesink name=sink");
  Ref<GstCaps> caps;
  const Probe out(pipeline.element("sink").get(), "sink",
                  [&](GstBuffer*, const GstCaps* current) { caps.reset(gst_caps_copy(current)); });
  play_to_end(pipeline);
  CHECK(has_nvmm(caps.get()));
  CHECK(text_in(gst_caps_get_structure(caps.get(), 0), "format") == chosen);
  CHECK(text_in(gst_caps_get_structure(caps.get(), 0), "colorimetry").empty());
}

TEST_CASE("The stand-in converter reads by a surface's enum, and writes BT.601") {
  const Jetson jetson(Backend::cpu);
  Pipeline pipeline = board_pipeline(
      board_source("standincamera color-format=33", Backend::cpu, {Format::nv12, 64, 720}, 1) +
      "standinconverter bl-output=false ! standinencoder name=encoder");
  std::vector<std::pair<int, int>> seen;
  const EncoderWatch watch(pipeline, [&](int color_format, const Picture& picture) {
    seen.emplace_back(color_format, picture.planes[0][0]);
  });
  CHECK(pipeline.play().errors.empty());
  CHECK(seen.at(0).first == 6);
  CHECK(seen.at(0).second == Approx(kGreen601[0]).margin(2)); // In BT.709 it is 173.
}

TEST_CASE("The stand-in decoder gives notice of a buffer's end, but not of its memory's") {
  const Jetson jetson(Backend::cpu);
  static int surfaces_at_notice[2]; // The memory's notice comes as the program ends.
  std::fill_n(surfaces_at_notice, 2, -1);
  Pipeline pipeline =
      board_pipeline(board_source("standindecoder", Backend::cpu, {Format::nv12, 64, 48}, 1) +
                     "fakesink name=sink");
  const Probe out(pipeline.element("sink").get(), "sink", [](GstBuffer* buffer, const GstCaps*) {
    const auto note = [](gpointer count, GstMiniObject*) {
      *static_cast<int*>(count) = stand_in::board().surfaces;
    };
    gst_mini_object_weak_ref(GST_MINI_OBJECT_CAST(buffer), note, &surfaces_at_notice[0]);
    gst_mini_object_weak_ref(GST_MINI_OBJECT_CAST(gst_buffer_peek_memory(buffer, 0)), note,
                             &surfaces_at_notice[1]);
  });
  CHECK(pipeline.play().errors.empty());
  CHECK(surfaces_at_notice[0] == 4);
  CHECK(surfaces_at_notice[1] == -1);
}

TEST_CASE("The stand-in detector fails without the muxer's meta") {
  const Jetson jetson(Backend::cpu);
  Pipeline pipeline =
      board_pipeline(board_source("standincamera", Backend::cpu, {Format::nv12, 64, 48}, 1) +
                     "standindetector ! fakesink");
  CHECK_THAT(pipeline.play().errors.at(0), mentions("no NvDsBatchMeta"));
}

} // namespace rowflow::test
