// Chains that learn from earlier frames, or read files.

#include "each_backend.hpp"
#include "io/files.hpp"
#include "rig.hpp"
#include "support/compiler.hpp"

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

BACKEND_CASE("Custom code that is edited while playing takes over, unless it does not compile") {
  if (!can_run_custom(backend)) {
    return;
  }
  const Scratch folder;
  const std::string stage = "custom('" + folder.path("mine.cu") + '\'';
  folder.write("mine.cu", "float filter(Pixel in, float more = 1) { return in() + more; }");
  Harness harness(backend, stage + ')');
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

BACKEND_CASE("New caps for the same frames keep the background that motion has learned") {
  const std::string size = "video/x-raw,format=NV12,width=32,height=16,";
  const std::string fields = GENERATE(
      "framerate=5/1", "framerate=0/1,max-framerate=30/1", "framerate=30/1,colorimetry=bt601",
      "framerate=30/1,colorimetry=(string)2:4:7:1", "framerate=30/1,chroma-site=jpeg",
      "framerate=30/1,pixel-aspect-ratio=4/3", "framerate=30/1,interlace-mode=progressive",
      "framerate=30/1,interlace-mode=mixed", "framerate=30/1,multiview-mode=mono,camera=gate");
  const std::string wanted = GENERATE("video/x-raw", "video/x-raw,format=GRAY8");
  CAPTURE(fields, wanted);
  constexpr ImageInfo kColor{Format::nv12, 32, 16};
  Harness harness(backend, "motion(rate=0)");
  gst_harness_set_sink_caps_str(harness.get(), wanted.c_str());
  CHECK(harness.filter(flat(kColor, 100)).planes[0][0] == 0);
  const int difference = harness.filter(flat(kColor, 130)).planes[0][0];
  REQUIRE(difference >= 30);
  const std::uint64_t compiles = harness.stat("compiles");

  harness.send_caps(size + fields);
  CHECK(harness.filter(flat(kColor, 130)).planes[0][0] == difference);
  CHECK(harness.stat("compiles") == compiles);
  GstVideoInfo sent;
  REQUIRE(gst_video_info_from_caps(
      &sent, Ref<GstCaps>(gst_caps_from_string((size + fields).c_str())).get()));
  CHECK(harness.output_video().fps_n == sent.fps_n);
  CHECK(harness.output_video().par_n == sent.par_n);
}

BACKEND_CASE("A new rate keeps the levels of autolevel, and a new range does not") {
  const std::string chain = "autolevel(smoothing=0.9)";
  const Picture dim = expected("gain(0.2)", noise(kScene));
  Harness steady(backend, chain);
  Harness changing(backend, chain);
  steady.filter(noise(kScene));
  changing.filter(noise(kScene));
  const std::string slower = "video/x-raw,format=GRAY8,width=32,height=16,framerate=5/1";
  changing.send_caps(slower);
  CHECK(changing.filter(dim) == steady.filter(dim));

  changing.send_caps(slower + ",colorimetry=bt601");
  Picture limited = dim;
  limited.info.range = ColorRange::limited;
  CHECK(changing.filter(dim) == expected(chain, limited));
}

TEST_CASE("A level that is set along with a new rate keeps the background too") {
  Harness harness(Backend::reference, "motion(rate=0)");
  harness.filter(flat(kScene, 100));
  harness.set_chain("motion(rate=0.5)");
  harness.send_caps("video/x-raw,format=GRAY8,width=32,height=16,framerate=5/1");
  CHECK(harness.filter(flat(kScene, 140)) == flat(kScene, 40));
  CHECK(harness.filter(flat(kScene, 140)) == flat(kScene, 20));
}

} // namespace rowflow::test
