// Chains that learn from earlier frames, or read files.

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
