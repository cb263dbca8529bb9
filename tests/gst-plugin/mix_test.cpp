// `rowflowmix`: its pixels, its pads, its caps, and what travels with its frames.

#include "boxes.hpp"
#include "each_backend.hpp"
#include "mix_rig.hpp"

#include <rowflow/gst/statistic_meta.h>

namespace rowflow::test {
namespace {

constexpr ImageInfo kMixFrame{Format::nv12, 64, 48};
constexpr ImageInfo kMixGray{Format::gray8, 64, 48};

std::string two_sources(const ImageInfo& main, const ImageInfo& right, const std::string& element) {
  return test_source(right, 6, "ball") + "identity name=right ! filter.sink_right " +
         test_source(main, 6) + "identity name=main ! " + element + " ! fakesink name=end";
}

std::string first_error_of(const std::string& description) {
  const Messages messages = Pipeline(description).play();
  return messages.errors.empty() ? "" : messages.errors.front();
}

} // namespace

BACKEND_CASE("Two sources fill the proposed pools, and are mixed with no copy") {
  Pipeline pipeline(two_sources(kMixFrame, kMixFrame, mix_text(backend, kBlend)));
  int foreign = 0;
  const Probe right(pipeline.filter().get(), "sink_right",
                    [&](GstBuffer* buffer, const GstCaps*) { foreign += is_ours(buffer) ? 0 : 1; });
  CHECK(check_mixed(pipeline, kBlend, 6) == 0);
  CHECK(foreign == 0);
  CHECK(check_mixed(pipeline, kBlend, 6) == 0); // It starts again.
}

TEST_CASE("The inputs of a mix may differ in format and size") {
  const std::string chain = "r = input(right) | resize(64, 48); blend(r)";
  Pipeline pipeline(two_sources(kMixFrame, {Format::rgb, 33, 20}, mix_text(Backend::cpu, chain)));
  check_mixed(pipeline, chain, 6);
}

TEST_CASE("A mix gives the distance of its inputs, with the main one's times and boxes") {
  Mix mix(Backend::cpu, "r = input(right); d = absdiff(r) | measure; d | flip(horizontal)");
  mix.send("right", with_boxes(to_buffer(flat(kMixGray, 30)), {{1, 1, 2, 2}}), caps_text(kMixGray),
           0);
  mix.send("main", with_boxes(to_buffer(flat(kMixGray, 100)), {{4, 2, 10, 6}}), caps_text(kMixGray),
           5 * kMs, 3 * kMs);
  const Ref<GstBuffer> output = mix.pull();
  CHECK(read_picture(output.get(), mix.caps()) == flat(kMixGray, 70));
  CHECK(output->pts == 5 * kMs);
  CHECK(output->duration == 3 * kMs);
  CHECK(boxes_in(output.get()) == "[50 2 10 6]");
  double mean = 0;
  CHECK(gst_rowflow_statistic_meta_get_value(
      gst_buffer_get_rowflow_statistic_meta(output.get(), "d"), "mean", 0, &mean));
  CHECK(mean == 70);
  mix.end("main"); // The other has not ended, and has nothing more.
  const Messages messages = mix.finish();
  REQUIRE(messages.statistics.size() == 1);
  CHECK(number_in(messages.statistics[0].get(), "running-time") == 5 * kMs);
  CHECK(gst_structure_has_field(messages.statistics[0].get(), "measure-mean.d"));
}

TEST_CASE("A mix that only measures passes the main input's memory on") {
  Mix mix(Backend::cpu, "r = input(right); d = absdiff(r) | measure; in");
  Ref<GstBuffer> input = to_buffer(flat(kMixGray, 100));
  const GstMemory* memory = gst_buffer_peek_memory(input.get(), 0);
  mix.send("right", flat(kMixGray, 30), 0);
  mix.send("main", std::move(input), caps_text(kMixGray), 0);
  const Ref<GstBuffer> output = mix.pull();
  CHECK(gst_buffer_peek_memory(output.get(), 0) == memory);
  CHECK(gst_buffer_get_rowflow_statistic_meta(output.get(), "d") != nullptr);
}

TEST_CASE("A mix hides the regions of each input, and all of one that has shown none") {
  const Picture main = noise(kMixGray, 1);
  const Picture right = noise(kMixGray, 2);
  const auto mixed = [&](const std::string& chain, const std::vector<Rect>& in_main,
                         const std::vector<Rect>& in_right) {
    Mix mix(Backend::cpu, chain);
    mix.send("right", with_boxes(to_buffer(right), in_right), caps_text(kMixGray), 0);
    mix.send("main", with_boxes(to_buffer(main), in_main), caps_text(kMixGray), 0);
    return mix.pull_picture();
  };
  const std::vector<Rect> a{{0, 0, 16, 16}};
  const std::vector<Rect> b{{32, 16, 8, 24}};
  const std::string after = "r = input(right); blend(r) | pixelate(8";
  CHECK(mixed(after + ")", a, {}) == expected(after + ", [0 0 16 16])", main, right));
  CHECK(mixed(after + ")", a, b) == expected(after + ", [0 0 16 16; 32 16 8 24])", main, right));
  CHECK(mixed(after + ")", {}, b) == expected(after + ", all)", main, right));
  const std::string before = "r = input(right) | pixelate(8";
  CHECK(mixed(before + "); blend(r)", a, b) ==
        expected(before + ", [32 16 8 24]); blend(r)", main, right));
  CHECK(mixed(before + "); blend(r)", a, {}) == expected(before + ", all); blend(r)", main, right));
}

TEST_CASE("Boxes do not go onto a picture that comes from another input") {
  Mix mix(Backend::cpu, "input(right) | resize(32, 24)");
  mix.send("right", noise(kMixGray), 0);
  mix.send("main", with_boxes(to_buffer(noise(kMixFrame)), {{4, 2, 10, 6}}), caps_text(kMixFrame),
           0);
  const Ref<GstBuffer> output = mix.pull();
  CHECK(read_picture(output.get(), mix.caps()) == expected("resize(32, 24)", noise(kMixGray)));
  CHECK(boxes_in(output.get()).empty());
}

TEST_CASE("Each input of a mix may change its caps, and a held frame keeps its own") {
  const std::string chain = "r = input(right) | resize(32, 24); resize(32, 24) | blend(r)";
  Mix mix(Backend::cpu, chain);
  const Picture rights[] = {noise(kMixFrame, 1), noise({Format::rgb, 20, 10}, 2)};
  const Picture mains[] = {noise(kMixFrame, 3), noise(kMixGray, 4), noise(kMixGray, 5),
                           noise(kMixFrame, 6)};
  for (int i = 0; i < 2; ++i) {
    mix.send("right", rights[i], 20 * kMs * i, 20 * kMs);
  }
  mix.end("right");
  for (int i = 0; i < 4; ++i) {
    mix.send("main", mains[i], 10 * kMs * i);
    CHECK(mix.pull_picture() == expected(chain, mains[i], rights[i / 2]));
  }
}

TEST_CASE("A mix converts for a downstream that changes its mind") {
  Mix mix(Backend::cpu, kBlend, nullptr, "capsfilter name=wish caps=video/x-raw,format=RGB !");
  const Picture main = noise(kMixFrame, 1);
  const Picture right = noise(kMixFrame, 2);
  mix.send("right", right, 0);
  mix.end("right");
  mix.send("main", main, 0);
  CHECK(mix.pull_picture() == expected(std::string(kBlend) + " | convert(rgb)", main, right));
  gst_util_set_object_arg(G_OBJECT(mix.pipeline().element("wish").get()), "caps",
                          "video/x-raw,format=NV12");
  mix.send("main", main, 10 * kMs);
  CHECK(mix.pull_picture() == expected(kBlend, main, right));
}

TEST_CASE("The chain of a mix changes while playing, unless it needs a pad that is not there") {
  Mix mix(Backend::cpu, kBlend);
  mix.send("right", flat(kMixGray, 200), 0);
  mix.end("right");
  GstClockTime time = 0;
  for (const auto& [chain, level] :
       std::vector<std::pair<std::string, int>>{{kBlend, 150},
                                                {"r = input(right); blend(r, weight=0.25)", 125},
                                                {"l = input(left); blend(l)", 125},
                                                {"copy", 100},
                                                {"r = input(right); expr('r - v / 2')", 150}}) {
    mix.set_chain(chain);
    mix.send("main", flat(kMixGray, 100), time += 10 * kMs);
    CHECK(mix.pull_picture() == flat(kMixGray, level));
  }
  mix.end("main");
  const Messages messages = mix.finish();
  REQUIRE(messages.warnings.size() == 1);
  CHECK_THAT(messages.warnings[0], mentions("keeping the previous chain") && mentions("sink_left"));
}

TEST_CASE("A mix copies the frame that it holds when upstream wants its buffers back") {
  Mix mix(Backend::cpu, kBlend);
  Ref<GstBuffer> held = to_buffer(flat(kMixGray, 200));
  mix.send("right", Ref<GstBuffer>(gst_buffer_ref(held.get())), caps_text(kMixGray), 0);
  mix.send("main", flat(kMixGray, 100), 0);
  mix.pull();
  CHECK(gst_pad_query(mix.pad("sink_right").get(), Ref<GstQuery>(gst_query_new_drain()).get()));
  REQUIRE(gst_buffer_is_writable(held.get()));
  write_picture(flat(kMixGray, 0), held.get());
  mix.end("right");
  mix.send("main", flat(kMixGray, 100), 10 * kMs);
  CHECK(mix.pull_picture() == flat(kMixGray, 150));
  CHECK(mix.stat("copies") == 1);
}

TEST_CASE("A mix names the pad that is missing or unknown, and what does not fit") {
  const std::string source = test_source(kMixGray, 3);
  const std::string main = source + mix_text(Backend::cpu, kBlend) + " ! fakesink ";
  CHECK_THAT(first_error_of(main), mentions("nothing is linked to the pad sink_right"));
  CHECK_THAT(first_error_of(main + source + "filter.sink_rihgt"),
             mentions("no input(rihgt). It takes: sink, sink_right."));
  CHECK_THAT(first_error_of(main + test_source({Format::gray8, 32, 48}, 3) + "filter.sink_right"),
             mentions("'r' is 32x48"));
  CHECK_THAT(first_error_of(main + test_source(kMixGray, 0) + "filter.sink_right"),
             mentions("sink_right ended before its first frame"));
  CHECK_THAT(first_error_of(source + mix_text(Backend::cpu, "output(a)") + " ! fakesink"),
             mentions("only one output"));
  CHECK(first_error_of(main + source + "filter.sink_RIGHT").empty());
  CHECK(first_error_of(main + source + "filter.").empty());
  CHECK(first_error_of(test_source(kMixGray, 0) + mix_text(Backend::cpu, kBlend) + " ! fakesink " +
                       source + "filter.sink_right")
            .empty());

  Pipeline unlinked(main);
  const Ref<GstPad> pad(gst_element_request_pad(
      unlinked.filter().get(), gst_element_get_pad_template(unlinked.filter().get(), "sink_%s"),
      "sink_right", nullptr));
  CHECK_THAT(unlinked.play().errors.at(0), mentions("nothing is linked to the pad sink_right"));
}

TEST_CASE("A mix gives tensors, and takes Bayer on any pad") {
  const Messages messages =
      Pipeline(test_source(kMixFrame, 2) +
               mix_text(Backend::cpu,
                        "r = input(right) | debayer; d = absdiff(r) | measure; d | tensor") +
               " ! other/tensors ! fakesink videotestsrc num-buffers=2 ! "
               "video/x-bayer,width=64,height=48 ! filter.sink_right")
          .play();
  CAPTURE(messages.errors);
  CHECK(messages.statistics.size() == 2);
}

} // namespace rowflow::test
