// Chains that branch, in the `rowflow` element.

#include "boxes.hpp"
#include "each_backend.hpp"
#include "io/files.hpp"
#include "strips.hpp"

#include <rowflow/gst/statistic_meta.h>

namespace rowflow::test {
namespace {

constexpr ImageInfo kGraphFrame{Format::nv12, 64, 48};

std::string edges_over(int level) {
  return "e = gray | blur | sobel; expr('where(e > level, white, v)', level=" +
         std::to_string(level) + ")";
}

std::string error_of(const std::string& chain) {
  return Pipeline(test_source(kGraphFrame, 1) + element_text(Backend::cpu, chain) + " ! fakesink")
      .play()
      .errors.at(0);
}

} // namespace

BACKEND_CASE("A graph passes through gst-launch, and its levels change with no compile") {
  const Run run =
      Pipeline(test_source(kGraphFrame, 3) + element_text(backend, edges_over(60)) + " ! fakesink")
          .run();
  check_frames(run, edges_over(60), 3);
  CHECK(number_in(run.stats.get(), "copies") == 0);

  Harness harness(backend, edges_over(60));
  const Picture picture = noise(kGraphFrame);
  harness.filter(picture);
  const std::uint64_t compiles = harness.stat("compiles");
  harness.set_chain(edges_over(150));
  CHECK(harness.filter(picture) == expected(edges_over(150), picture));
  CHECK(expected(edges_over(150), picture).planes != expected(edges_over(60), picture).planes);
  CHECK(harness.stat("compiles") == compiles);
}

TEST_CASE("The caps of a graph's result are those of its last statement") {
  const auto caps_of = [](const std::string& chain) {
    Harness harness(Backend::cpu, chain);
    CHECK(harness.filter(noise(kGraphFrame)) == expected(chain, noise(kGraphFrame)));
    return harness.output_video();
  };
  const GstVideoInfo painted = caps_of(edges_over(60));
  CHECK(painted.finfo->format == GST_VIDEO_FORMAT_NV12);
  CHECK(painted.colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235);
  const GstVideoInfo mask = caps_of("expr('v.g > v.r')");
  CHECK(mask.finfo->format == GST_VIDEO_FORMAT_GRAY8);
  CHECK(mask.colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255);
  CHECK(caps_of("s = rotate(90) | measure | tensor; blur").width == 64);

  // A resize on a branch does not let the picture be called another shape.
  Harness harness(Backend::cpu, "s = resize(8, 8) | measure; crop(0, 0, 32, 32)");
  gst_harness_set_sink_caps_str(harness.get(), "video/x-raw,pixel-aspect-ratio=1/1");
  harness.send_caps(caps_text(kGraphFrame) + ",pixel-aspect-ratio=2/1");
  CHECK(harness.push(to_buffer(noise(kGraphFrame))) == GST_FLOW_NOT_NEGOTIATED);
}

TEST_CASE("A graph whose branches only measure passes its buffers on, with their statistics") {
  Harness harness(Backend::cpu, "dark = invert | measure; hidden = pixelate(8) | histogram; in");
  const Picture picture = noise({Format::gray8, 64, 48});
  harness.send_caps(caps_text(picture.info));
  Ref<GstBuffer> input = with_boxes(to_buffer(picture), {{8, 8, 16, 16}});
  const GstBuffer* sent = input.get();
  const Ref<GstBuffer> output = harness.transform(std::move(input));
  CHECK(output.get() == sent);
  CHECK(harness.read(output) == picture);
  CHECK(gst_buffer_get_rowflow_statistic_meta(output.get(), "dark") != nullptr);
  const GstStructure* message = harness.messages().statistics.at(0).get();
  CHECK(gst_structure_has_field(message, "measure-mean.dark"));
  CHECK(histogram_in(message, "histogram.hidden") ==
        expected_histogram("pixelate(8, [8 8 16 16]) | histogram", picture));
}

TEST_CASE("Regions are hidden on any branch, and boxes follow the output's") {
  Harness harness(
      Backend::cpu,
      "h = flip(vertical) | pixelate(8) | flip(vertical); blend(h, weight=1) | flip(horizontal)");
  const Picture picture = noise(kGraphFrame);
  CHECK(harness.filter(picture) == expected("pixelate(8, all) | flip(horizontal)", picture));
  const Ref<GstBuffer> output = harness.transform(with_boxes(to_buffer(picture), {{8, 8, 16, 8}}));
  CHECK(harness.read(output) == expected("pixelate(8, [8 8 16 8]) | flip(horizontal)", picture));
  CHECK(boxes_in(output.get()) == "[40 8 16 8]");
}

TEST_CASE("The strips of a graph join with no seam") {
  check_endless(Backend::cpu, kStrips, edges_over(60), {Format::nv12, 34, 4}, 9);
  check_endless(Backend::cpu, kStrips, "expr('v - v[0, -2] + 128')", {Format::gray8, 33, 1}, 9);
}

TEST_CASE("The element says why it cannot run a graph") {
  CHECK_THAT(error_of("r = input(right); absdiff(r)"),
             mentions("rowflowmix, whose pad sink_right"));
  CHECK_THAT(error_of("blur | output(soft) | sobel"), mentions("output(soft)"));
  const Scratch folder;
  CHECK_THAT(error_of("g = load('" + folder.path("none.png") + "'); absdiff(g)"),
             mentions("none.png"));

  Harness harness(Backend::cpu, "invert");
  harness.filter(noise(kGraphFrame));
  harness.set_chain("r = input(right); absdiff(r)");
  CHECK(harness.chain() == "invert");
  CHECK_THAT(harness.messages().warnings.at(0), mentions("rowflowmix"));
}

} // namespace rowflow::test
