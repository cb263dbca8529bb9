// Upstream's surfaces go away, or are remapped, while the element plays on.

#include "nvidia_elements.hpp"

#include <future>

namespace rowflow::test {
namespace {

constexpr int kFramesOfSource = 6; // More than its pool holds.

/// Plays a source into the element named `entry`, then stops and removes it, as an application does
/// to replace a stream. Its EOS goes no further.
void play_and_remove(const Pipeline& pipeline, const std::string& description) {
  const Ref<GstElement> source(static_cast<GstElement*>(
      gst_object_ref_sink(gst_parse_bin_from_description(description.c_str(), TRUE, nullptr))));
  std::promise<void> end;
  const Ref<GstPad> pad(gst_element_get_static_pad(source.get(), "src"));
  const auto catch_end = [](GstPad*, GstPadProbeInfo* info, gpointer promise) {
    if (GST_EVENT_TYPE(gst_pad_probe_info_get_event(info)) != GST_EVENT_EOS) {
      return GST_PAD_PROBE_OK;
    }
    static_cast<std::promise<void>*>(promise)->set_value();
    gst_event_unref(gst_pad_probe_info_get_event(info));
    return GST_PAD_PROBE_HANDLED;
  };
  gst_pad_add_probe(pad.get(), GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, catch_end, &end, nullptr);
  const std::future<void> ended = end.get_future();

  gst_bin_add(GST_BIN(pipeline.get()), source.get());
  REQUIRE(gst_element_link(source.get(), pipeline.element("entry").get()));
  gst_element_set_state(source.get(), GST_STATE_PLAYING);
  const std::future_status status = ended.wait_for(std::chrono::minutes(5));
  gst_element_set_state(source.get(), GST_STATE_NULL);
  gst_bin_remove(GST_BIN(pipeline.get()), source.get());
  REQUIRE(status == std::future_status::ready);
}

void stop_pipeline(GstElement* pipeline) { gst_element_set_state(pipeline, GST_STATE_NULL); }

} // namespace

JETSON_CASE("100 replacements of the source leave nothing alive, and every frame right") {
  const ImageInfo info = backend == Backend::cuda ? ImageInfo{Format::nv12, 1920, 1080}
                                                  : ImageInfo{Format::nv12, 64, 48};
  const std::string source = GENERATE(as<std::string>{}, "standindecoder", "standincamera");
  const std::string entry =
      GENERATE_COPY(as<std::string>{}, "standinconverter name=entry", "identity name=entry",
                    element_text(backend, "histogram", "entry") + " post-messages=false");
  CAPTURE(source, entry);
  Pipeline pipeline = board_pipeline(entry + " ! " + element_text(backend, "sharpen") +
                                     " ! standinencoder name=encoder async=false");
  const Picture pictures[] = {painted(info, kGreen601), painted(info, kRed601)};
  int replacement = 0;
  int right_frames = 0;
  const EncoderWatch watch(pipeline, [&](int color_format, const Picture& picture) {
    right_frames += color_format == 6 && picture == pictures[replacement % 2] ? 1 : 0;
  });
  const std::unique_ptr<GstElement, decltype(&stop_pipeline)> playing(pipeline.get(),
                                                                      stop_pipeline);
  gst_element_set_state(pipeline.get(), GST_STATE_PLAYING);

  for (; replacement <= 100; ++replacement) {
    CAPTURE(replacement);
    const std::string color = replacement % 2 == 0 ? " color=0x00FF00" : " color=0xFF0000";
    play_and_remove(pipeline,
                    board_source(source + color, backend, info, kFramesOfSource) + "identity");
    REQUIRE(stand_in::board().misuses == 0);
    REQUIRE(right_frames == (replacement + 1) * kFramesOfSource);
    REQUIRE(stand_in::board().surfaces == 1); // The element's output.
  }
  CHECK(number_in(stats_of(pipeline.filter().get()).get(), "copies") == 0);
}

TEST_CASE("A surface is imported again after a neighbour has unmapped its EGLImage", "[gpu]") {
  if (const Jetson jetson{Backend::cuda}) {
    const ImageInfo info{Format::nv12, 322, 50};
    const bool maps_again = GENERATE(true, false);
    Harness harness(Backend::cuda, kEveryByte);
    const Ref<GstBuffer> input = camera_buffer(info, GENERATE(false, true));
    void* surface = surface_in(input.get());
    harness.send_caps(nvmm_caps(info));
    for (unsigned frame = 1; frame <= 3; ++frame) {
      stand_in::unmap_egl_image_regardless(surface);
      if (maps_again) {
        stand_in::map_egl_image(surface);
      }
      const Picture picture = noise(info, frame);
      CHECK(read_output(harness, harness.transform(capture(input, picture))) ==
            expected(kEveryByte, picture));
      CHECK(stand_in::registrations_of(surface) == 1);
      CHECK(stand_in::board().registrations == 2); // With the output's.
    }
    stand_in::unmap_egl_image_regardless(surface);
  }
}

} // namespace rowflow::test
