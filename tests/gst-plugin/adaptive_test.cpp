// Chains that learn from earlier frames, or take a frame's regions.

#include "each_backend.hpp"
#include "io/files.hpp"
#include "rig.hpp"

namespace rowflow::test {
namespace {

constexpr ImageInfo kScene{Format::gray8, 32, 16};

void flush(Harness& harness) {
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  for (GstEvent* event : {gst_event_new_flush_start(), gst_event_new_flush_stop(TRUE),
                          gst_event_new_segment(&segment)}) {
    REQUIRE(gst_harness_push_event(harness.get(), event));
  }
}

Ref<GstBuffer> with_boxes(Ref<GstBuffer> buffer, const std::vector<Rect>& boxes) {
  for (const Rect& box : boxes) {
    gst_buffer_add_video_region_of_interest_meta(buffer.get(), "face", box.x, box.y, box.width,
                                                 box.height);
  }
  return buffer;
}

} // namespace

BACKEND_CASE("A flush or a new size forgets earlier frames, and a new level does not") {
  Harness harness(backend, "motion(rate=0)");
  CHECK(harness.filter(flat(kScene, 100)) == flat(kScene, 0));
  CHECK(harness.filter(flat(kScene, 130)) == flat(kScene, 30));
  harness.set_chain("motion(rate=0.5)");
  CHECK(harness.filter(flat(kScene, 140)) == flat(kScene, 40));

  flush(harness);
  CHECK(harness.filter(flat(kScene, 10)) == flat(kScene, 0));
  CHECK(harness.filter(flat(kScene, 15)) == flat(kScene, 5));

  constexpr ImageInfo kSmaller{Format::gray8, 16, 8};
  harness.send_caps(caps_text(kSmaller));
  CHECK(harness.filter(flat(kSmaller, 200)) == flat(kSmaller, 0));
}

BACKEND_CASE("After a flush, autolevel starts from the next frame's own levels") {
  const std::string chain = "autolevel(smoothing=0.9)";
  const Picture dim = expected("gain(0.2)", noise(kScene));
  Harness harness(backend, chain);
  harness.filter(noise(kScene));
  CHECK_FALSE(harness.filter(dim) == expected(chain, dim));
  flush(harness);
  CHECK(harness.filter(dim) == expected(chain, dim));
}

BACKEND_CASE("pixelate hides each buffer's regions of interest, clipped to the frame") {
  const Picture picture = noise({Format::nv12, 64, 48});
  Harness harness(backend, "pixelate(16)");
  CHECK(harness.filter(picture) == picture);

  const Ref<GstBuffer> output = harness.transform(
      with_boxes(to_buffer(picture), {{-5, 3, 20, 20}, {50, 40, 999, -1}, {70, 0, 5, 5}}));
  CHECK(harness.read(output) == expected("pixelate(16, [0 3 15 20; 50 40 14 8])", picture));
  CHECK(gst_buffer_get_n_meta(output.get(), GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) == 3);
  CHECK(harness.filter(picture) == picture);
}

TEST_CASE("Regions of interest count from the corner of the buffer, and not of its crop") {
  const Picture picture = noise(kScene);
  Harness harness(Backend::reference, "pixelate(4)");
  harness.send_caps(caps_text({Format::gray8, 16, 8}));
  Ref<GstBuffer> buffer = with_boxes(to_buffer(picture, {{kScene.width}, {0}}), {{10, 2, 6, 6}});
  GstVideoCropMeta* crop = gst_buffer_add_video_crop_meta(buffer.get());
  crop->x = 8;
  crop->y = 4;
  crop->width = 16;
  crop->height = 8;
  CHECK(harness.read(harness.transform(std::move(buffer))) ==
        expected("crop(8, 4, 16, 8) | pixelate(4, [2 0 6 4])", picture));
}

BACKEND_CASE("A depth camera's frames become NV12, and a flat field is read from PNG") {
  const Scratch folder;
  folder.write("flat.png", encode(noise_image({Format::gray16, 64, 1}), ".png"));
  const std::string chain = "flatfield('" + folder.path("flat.png") +
                            "') | median | autolevel | palette(inferno) | convert(nv12)";
  check_frames(Pipeline(test_source({Format::gray16, 64, 48}, 3) + element_text(backend, chain) +
                        " ! fakesink")
                   .run(),
               chain, 3);
}

TEST_CASE("Custom code that is edited while playing takes over, unless it does not compile",
          "[gpu]") {
  if (!open_gpu()) {
    return;
  }
  const Scratch folder;
  const std::string stage = "custom('" + folder.path("mine.cu") + '\'';
  folder.write("mine.cu", "float filter(Pixel in, float more = 1) { return in() + more; }");
  Harness harness(Backend::cuda, stage + ')');
  CHECK(harness.filter(flat(kScene, 10)) == flat(kScene, 11));
  const std::uint64_t compiles = harness.stat("compiles");
  harness.set_chain(stage + ", more=5)");
  CHECK(harness.filter(flat(kScene, 10)) == flat(kScene, 15));
  CHECK(harness.stat("compiles") == compiles);

  const auto edit = [&](const std::string& code, const auto& is_over) {
    folder.write("mine.cu", code);
    harness.set_chain(stage + ", more=5)");
    for (int tries = 0; tries < 6000 && !is_over(harness.filter(flat(kScene, 10))); ++tries) {
      g_usleep(10000);
    }
  };
  edit("float filter(Pixel in, float more) {\n return in() * moor; }",
       [&](const Picture& /*output*/) { return !harness.messages().warnings.empty(); });
  CHECK_THAT(harness.messages().warnings.at(0), mentions("mine.cu:2: error"));
  CHECK(harness.filter(flat(kScene, 10)) == flat(kScene, 15));
  edit("float filter(Pixel in, float more) { return in() * more; }",
       [](const Picture& output) { return output == flat(kScene, 50); });
  CHECK(harness.filter(flat(kScene, 10)) == flat(kScene, 50));
}

} // namespace rowflow::test
