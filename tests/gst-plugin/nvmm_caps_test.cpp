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
  gst_harness_set_sink_caps_str(harness.get(), GENERATE("ANY", kAnyNvmm));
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

} // namespace rowflow::test
