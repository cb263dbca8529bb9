// Which format and which memory the element agrees on with NVIDIA's elements.

#include "nvidia_elements.hpp"

namespace rowflow::test {

JETSON_CASE("Behind a converter, with no format named, frames keep their format") {
  const ImageInfo info{GENERATE(Format::nv12, Format::i420, Format::uyvy, Format::rgba), 64, 48};
  const std::string chain = GENERATE(as<std::string>{}, kEveryByte, "resize(32, 24) | tensor");
  const bool insists = GENERATE(false, true);
  CAPTURE(to_string(info.format), chain, insists);
  Pipeline pipeline = board_pipeline(test_source(info, 3) + "standinconverter bl-output=false ! " +
                                     nvmm_caps(info) + " ! standinconverter ! " +
                                     (insists ? kAnyNvmm : "identity") + " ! " +
                                     element_text(backend, chain) + " ! fakesink");
  Ref<GstCaps> caps;
  const Probe in(pipeline.filter().get(), "sink",
                 [&](GstBuffer*, const GstCaps* current) { caps.reset(gst_caps_copy(current)); });
  play_to_end(pipeline);
  CHECK(text_in(gst_caps_get_structure(caps.get(), 0), "format") ==
        gst_video_format_to_string(video_format(info.format)));
  CHECK(has_nvmm(caps.get()) == (insists || backend == Backend::cuda));
}

JETSON_CASE("Upstream is offered NVMM as one structure, with a list of formats") {
  Harness harness(backend, GENERATE(as<std::string>{}, kEveryByte, "gray", "resize(32, 24)",
                                    "histogram", "tensor"));
  const Ref<GstCaps> filter(GENERATE(false, true) ? gst_caps_from_string(kAnyNvmm) : nullptr);
  const Ref<GstCaps> offered(gst_pad_peer_query_caps(harness.get()->srcpad, filter.get()));
  CAPTURE(harness.chain(), Ref<gchar>(gst_caps_to_string(offered.get())).get());
  int structures = 0;
  for (guint i = 0; i < gst_caps_get_size(offered.get()); ++i) {
    if (has_nvmm(offered.get(), i)) {
      ++structures;
      CHECK(gst_structure_has_field_typed(gst_caps_get_structure(offered.get(), i), "format",
                                          GST_TYPE_LIST));
    }
  }
  CHECK(structures == 1);
}

JETSON_CASE("The CPU offers NVMM only to an upstream that has nothing else") {
  Harness harness(backend, kEveryByte);
  const std::string wanted = GENERATE(as<std::string>{}, "ANY", kAnyNvmm);
  gst_harness_set_sink_caps_str(harness.get(), wanted.c_str());
  GstPad* upstream = harness.get()->srcpad;
  CHECK(offers(upstream, kAnyNvmm, "video/x-raw(memory:NVMM); video/x-raw") ==
        (backend == Backend::cuda));
  CHECK(offers(upstream, kAnyNvmm, kAnyNvmm));
}

JETSON_CASE("A 16-bit result goes into NVMM as it is, or converted where the library lacks it") {
  const ImageInfo info{Format::gray16, 64, 48};
  Harness harness(backend, kEveryByte);
  gst_harness_set_sink_caps_str(harness.get(), kAnyNvmm);
  harness.send_caps(caps_text(info));
  const Picture picture = noise(info);
  CHECK(read_output(harness, harness.transform(to_buffer(picture))) ==
        expected(stand_in::jetpack() == 5 ? "blur | convert(gray8)" : "blur", picture));
}

JETSON_CASE("Semi-planar and 10-bit surfaces are filtered, and come out in their format") {
  const ImageInfo info{GENERATE(Format::nv16, Format::nv24, Format::p010), 66, 48};
  CAPTURE(to_string(info.format));
  Harness harness(backend, kEveryByte);
  harness.send_caps(nvmm_caps(info));
  const Picture picture = noise(info);
  const Ref<GstBuffer> output =
      harness.transform(capture(camera_buffer(info, backend == Backend::cuda), picture));
  CHECK(read_output(harness, output) == expected(kEveryByte, picture));
  CHECK(stand_in::shape_of(surface_in(output.get())).color_format == color_format_of(info.format));
}

JETSON_CASE("NVMM under I420_10LE caps is P010, as NVIDIA's elements have it") {
  const ImageInfo info{Format::p010, 66, 48};
  const std::string chain = GENERATE(as<std::string>{}, kEveryByte, "histogram");
  const std::string wanted = GENERATE(as<std::string>{}, "P010_10LE", "I420_10LE");
  const bool insists = wanted == "I420_10LE";
  CAPTURE(chain, wanted);
  Harness harness(backend, chain);
  gst_harness_set_sink_caps_str(harness.get(),
                                (kAnyNvmm + (insists ? ",format=" + wanted : "")).c_str());
  harness.send_caps(nvmm_caps({Format::i420_10le, 66, 48}));
  const Picture picture = noise(info);
  const Ref<GstBuffer> output = harness.transform(capture(camera_buffer(info), picture));
  CHECK(text_in(gst_caps_get_structure(harness.output_caps().get(), 0), "format") == wanted);
  CHECK(read_output(harness, output).planes == expected(chain, picture).planes);
}

JETSON_CASE("Planar 10-bit video goes into NVMM as P010") {
  const Picture picture = noise({Format::i420_10le, 66, 48});
  Harness harness(backend, kEveryByte);
  gst_harness_set_sink_caps_str(harness.get(), kAnyNvmm);
  harness.send_caps(caps_text(picture.info));
  CHECK(read_output(harness, harness.transform(to_buffer(picture))) ==
        expected("blur | convert(p010)", picture));
}

JETSON_CASE("A network's dimensions reach NVIDIA's scaler") {
  Pipeline pipeline = board_pipeline(
      board_source("standincamera", backend, {Format::nv12, 640, 480}, 2) + "standinconverter ! " +
      element_text(backend, "tensor") + " ! other/tensors,dimensions=32:24:3:1 ! fakesink");
  play_to_end(pipeline);
  CHECK(number_in(stats_of(pipeline.filter().get()).get(), "frames") == 2);
}

} // namespace rowflow::test
