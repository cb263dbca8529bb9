#include "common/access.hpp"
#include "common/text.hpp"
#include "image/layout.hpp"
#include "operators/operator.hpp"
#include "operators/script.hpp"
#include "sdk/checks.hpp"
#include "support/random_chain.hpp"

namespace rowflow::test {
namespace {

using Texts = std::vector<std::string>;

constexpr ImageInfo kGray{Format::gray8, 640, 480};
constexpr ImageInfo kNv12{Format::nv12, 640, 480};

Texts pass_texts(const std::string& chain, const ImageInfo& info = kGray) {
  Texts texts;
  for (const PassInfo& pass : explain(Chain::parse(chain), info)) {
    texts.push_back(pass.stages);
  }
  return texts;
}

PassInfo only_pass(const std::string& chain, const ImageInfo& info = kGray) {
  const std::vector<PassInfo> passes = explain(Chain::parse(chain), info);
  REQUIRE(passes.size() == 1);
  return passes.front();
}

ImageInfo output_of(const char* chain, const ImageInfo& info) {
  return Chain::parse(chain).output_info(info);
}

} // namespace

TEST_CASE("a chain tells the frame that comes out") {
  const ImageInfo output =
      output_of("crop(2, 2, 31, 17) | gray", {Format::nv12, 64, 48, ColorMatrix::bt709});
  CHECK(detail::concat(output.width, 'x', output.height) == "31x17");
  CHECK(output.format == Format::gray8);
  CHECK(output.matrix == ColorMatrix::bt709);
  CHECK(output.range == ColorRange::limited);
  CHECK(output_of("gray", {Format::i420, 2, 2, ColorMatrix::bt601, ColorRange::full}).range ==
        ColorRange::full);
  CHECK(output_of("gray", {Format::rgb, 2, 2}).range == ColorRange::standard);
  CHECK(output_of("gray", {Format::rgba64, 2, 2}).format == Format::gray16);
}

TEST_CASE("a chain that does not fit the frame is refused when planning") {
  CHECK_REFUSED(output_of("crop(0, 0, 100, 100) | crop(50, 0, 51, 1)", kGray), invalid_chain,
                "crop(50, 0, 51, 1) on 100x100 gray8: the crop of 51x1 at (50, 0) does not lie");
  CHECK_REFUSED(output_of("histogram(region=[0 1 640 480])", kGray), invalid_chain, "the region");
  CHECK_REFUSED(output_of("histogram(low=256)", kGray), invalid_chain, "less than high (256)");
  CHECK_REFUSED(output_of("histogram(low=0.5)", kGray), invalid_chain, "must be integers");
}

TEST_CASE("a chain offers a format exactly when it can be planned for it") {
  for (const char* text : {"blur", "gray", "crop(1, 0, 2, 2)", "crop(0, 1, 2, 2)",
                           "gray | crop(1, 1, 2, 2)", "histogram(low=256)", "histogram(high=0.5)",
                           "threshold(2000)", "holes(300)", "unpack(lsb12)"}) {
    const Chain chain = Chain::parse(text);
    for (const Format format : all_formats()) {
      CAPTURE(text, to_string(format));
      if (const std::optional<Format> output = chain.output_format(format)) {
        CHECK(chain.output_info({format, 8, 8}).format == *output);
      } else {
        CHECK_REFUSED(chain.output_info({format, 8, 8}), invalid_chain, " on 8x8 ");
      }
    }
  }
}

TEST_CASE("everyday chains are one pass") {
  for (const Format format : all_formats()) {
    for (const char* chain :
         {"blur | sobel | histogram | threshold(40)", "gray | blur | sobel | threshold(40)",
          "crop(2, 2, 320, 240) | flip(vertical) | box(15) | gain(2) | histogram"}) {
      CAPTURE(to_string(format));
      CHECK(pass_texts(chain, {format, 640, 480}) == Texts{chain});
    }
  }
}

TEST_CASE("a pass ends where fusing would cost more or lose pixels") {
  CHECK(pass_texts("box(31) | invert | box(31)") == Texts{"box(31) | invert", "box(31)"});
  CHECK(pass_texts("open(31)") == Texts{"erode(size=31)", "dilate(size=31)"});
  CHECK(pass_texts("histogram | crop(0, 0, 8, 8)") == Texts{"histogram", "crop(0, 0, 8, 8)"});
}

TEST_CASE("passes hold every stage once and each takes the last one's frame") {
  Random random(1);
  for (const Format format : all_formats()) {
    ImageInfo frame{format, 640, 480};
    const Chain chain =
        Chain::parse(fit_pattern(random_pattern({24, {}, 15}, format, random), frame, random));
    const ImageInfo first = frame;
    const ImageInfo last = chain.output_info(frame);
    Texts stages;
    for (const PassInfo& pass : explain(chain, first)) {
      CHECK(detail::describe(pass.input) == detail::describe(frame));
      frame = pass.output;
      if (!pass.stages.empty()) {
        stages.push_back(pass.stages);
      }
    }
    Texts labels;
    const detail::Graph graph = detail::lower(detail::Access::script(chain), first);
    for (const detail::Node& node : graph.nodes) {
      if (!node.label.empty()) {
        labels.push_back(node.label);
      }
    }
    CHECK(detail::join(stages, " | ") == detail::join(labels, " | "));
    CHECK(detail::describe(frame) == detail::describe(last));
  }
}

TEST_CASE("explain counts the bytes that a pass needs") {
  using Bytes = std::pair<std::uint64_t, std::uint64_t>;
  const auto moved = [](const char* chain, const ImageInfo& info) {
    const PassInfo pass = only_pass(chain, info);
    return Bytes{pass.bytes_read, pass.bytes_written};
  };
  constexpr int kPixels = 640 * 480;
  CHECK(moved("blur | sobel", kGray) == Bytes{kPixels, kPixels});
  CHECK(moved("gray", {Format::rgb48, 640, 480}) == Bytes{6 * kPixels, 2 * kPixels});
  CHECK(moved("blur", kNv12) == Bytes{kPixels * 3 / 2, kPixels * 3 / 2});
  CHECK(moved("sobel", kNv12) == Bytes{kPixels, kPixels * 3 / 2});
  CHECK(moved("histogram", kNv12) == Bytes{kPixels, 0});
  CHECK(moved("crop(8, 8, 10, 10) | blur", kGray) == Bytes{100, 100});
  CHECK(moved("blur | crop(8, 0, 10, 10)", kGray) == Bytes{12 * 11, 100});
}

TEST_CASE("explain tells how many rows a pass waits for") {
  CHECK(only_pass("invert").radius == 0);
  CHECK(only_pass("blur | box(15) | sobel").radius == 9);
  CHECK(only_pass("blur | flip(vertical)").reorders_rows);
  CHECK_FALSE(only_pass("flip(horizontal)").reorders_rows);
  CHECK_FALSE(only_pass("flip(vertical) | blur | flip(vertical)").reorders_rows);
}

TEST_CASE("A pass that only measures writes nothing for the next") {
  const auto passes =
      explain(Chain::parse("histogram | crop(0, 0, 4, 4)"), {Format::gray8, 64, 64});
  REQUIRE(passes.size() == 2);
  CHECK(passes[0].bytes_written == 0);
  CHECK(passes[1].bytes_written == 16);
}

} // namespace rowflow::test
