// Expressions against answers worked by hand.

#include "sdk/checks.hpp"

#include <cmath>

namespace rowflow::test {
namespace {

constexpr ImageInfo kFour{Format::gray8, 4, 1};

Samples frames_through(Filter& filter, const Samples& samples) {
  Image output(reference_device(), filter.output_info(), Memory::host);
  filter.run(make_image(filter.input_info(), samples), output);
  return samples_of(output);
}

} // namespace

TEST_CASE("Arithmetic binds as usual, and is rounded once") {
  const auto of = [](const std::string& text) {
    return filtered(reference_device(), "expr('" + text + "')", kFour, {0, 1, 5, 200});
  };
  CHECK(of("2 + v * 3 - 4 / 2") == Samples{0, 3, 15, 255});
  CHECK(of("100 - v - 1") == Samples{99, 98, 94, 0});
  CHECK(of("v / 2") == Samples{0, 1, 3, 100});
  CHECK(of("v / 4 + v / 4") == Samples{0, 1, 3, 100});
  CHECK(of("0.49999997 + 0 * v") == Samples{0, 0, 0, 0});
  CHECK(of("-v % 3") == Samples{0, 2, 1, 1});
  CHECK(of("round(v / -2) + 100") == Samples{100, 100, 98, 0});
  CHECK(of("floor(v / -2) + 100") == Samples{100, 99, 97, 0});
  CHECK(of("v / v * 9") == Samples{0, 9, 9, 9});
  CHECK(of("1 / (v * -1)") == Samples{255, 0, 0, 0});
  CHECK(of("max(sqrt(v - 1), 1, 0)") == Samples{1, 1, 2, 14});
  CHECK(of("mix(v, 100, 0.25) + clamp(v, 2, 9)") == Samples{27, 28, 34, 184});
  CHECK(of("not v > 1 or v == 200 and v") == Samples{255, 255, 0, 255});
  CHECK(of("(v > 1) * 7 + where(v, x, width)") == Samples{4, 1, 9, 10});
}

TEST_CASE("Neighbours have every border") {
  const auto of = [](const std::string& border) {
    return filtered(reference_device(), "expr('v[-1, 0] + v[2, 0] / 10', border=" + border + ')',
                    {Format::gray8, 5, 1}, {10, 20, 30, 40, 50});
  };
  CHECK(of("replicate") == Samples{13, 14, 25, 35, 45});
  CHECK(of("reflect") == Samples{23, 14, 25, 34, 43});
  CHECK(of("blank") == Samples{0, 0, 25, 0, 0});
}

TEST_CASE("A channel is the same colour in every format") {
  // Pure red, and mid gray, in limited BT.601.
  const Image yuv = make_image({Format::y444, 2, 1}, {81, 126, 90, 128, 240, 128});
  const Image bgra = make_image({Format::bgra, 2, 1}, {0, 0, 254, 7, 128, 128, 128, 9});
  for (const Image* image : {&yuv, &bgra}) {
    CHECK(samples_of(run_reference("expr('v.r - v.g')", *image)) == Samples{254, 0});
    CHECK(samples_of(run_reference("expr('v.hue + v.sat')", *image)) == Samples{255, 0});
    CHECK(samples_of(run_reference("expr('v.val')", *image)) == Samples{254, 128});
    CHECK(run_reference("expr('v.r')", *image).info().range != ColorRange::limited);
  }
  CHECK(samples_of(run_reference("expr('v.alpha')", yuv)) == Samples{255, 255});
  CHECK(samples_of(run_reference("expr('v.alpha')", bgra)) == Samples{7, 9});
  CHECK(samples_of(run_reference("expr('v.luma')", yuv)) == Samples{81, 126});
  CHECK(run_reference("expr('v.luma')", yuv).info().range == ColorRange::limited);
  CHECK(samples_of(run_reference("expr('v.luma')", bgra)) == Samples{76, 128});
}

TEST_CASE("The piped image supplies format, chroma and alpha") {
  const Image yuv = make_image({Format::nv12, 2, 2}, {16, 100, 200, 235, 90, 240});
  CHECK(samples_of(run_reference("expr('white + black - v')", yuv)) ==
        Samples{235, 151, 51, 16, 90, 240});
  const Image mask = run_reference("expr('v > 150')", yuv);
  CHECK(samples_of(mask) == Samples{0, 0, 255, 255, 128, 128});
  CHECK(mask.info().range == ColorRange::full);

  const Image rgba = make_image({Format::rgba, 1, 1}, {1, 2, 3, 4});
  CHECK(samples_of(run_reference("g = expr('9'); expr('v + g')", rgba)) == Samples{10, 11, 12, 4});
  CHECK(samples_of(run_reference("expr('v.b', 'v * 2', 'white')", rgba)) == Samples{3, 4, 255, 4});
  CHECK(samples_of(run_reference("expr('v.b * 300', format=gray16)", rgba)) == Samples{900});
}

TEST_CASE("Gray has the range of the samples that it is computed from") {
  const auto is_limited = [](const char* chain, Format format) {
    return Chain::parse(chain).output_info({format, 8, 8}).range == ColorRange::limited;
  };
  CHECK_FALSE(is_limited("e = gray | sobel; expr('e')", Format::nv12));
  CHECK_FALSE(is_limited("gray | expr('255 * x / width')", Format::nv12));
  CHECK(is_limited("g = gray | blur; gray | sobel | expr('g')", Format::nv12));
  CHECK(is_limited("e = gray | sobel; gray | expr('where(e > 9, white, v)')", Format::nv12));
  CHECK_REFUSED(is_limited("expr('x', 'x', 'x', format=grayf32)", Format::rgb), invalid_chain,
                "cannot be gray");
}

ON_EVERY_BACKEND("a hole stays one, and no reading becomes one") {
  const Image depths = make_image({Format::gray16, 4, 1}, {0, 500, 3000, 5000});
  const auto of = [&](const char* chain) { return filtered(device, Chain::parse(chain), depths); };
  CHECK(of("holes | expr('v - 1000')") == Samples{0, 1, 2000, 4000});
  CHECK(of("holes | expr('v + v[-1, 0] + 7')") == Samples{0, 0, 3507, 8007});
  CHECK(of("s = holes | expr('v / 500', format=grayf32) | measure; expr('s.min')") ==
        Samples{1, 1, 1, 1});
}

TEST_CASE("A result stays within the bits of its frame") {
  ImageInfo ten{Format::gray16, 2, 1};
  ten.bits = 10;
  CHECK(filtered(reference_device(), "expr('v * 2')", ten, {400, 600}) == Samples{800, 1023});
  CHECK(filtered(reference_device(), "expr('v > 500')", ten, {400, 600}) == Samples{0, 1023});
}

ON_EVERY_BACKEND("last is the unrounded result of the frame before") {
  Filter filter(device, Chain::parse("expr('mix(last, v, rate)', rate=0.25)"), kFour);
  CHECK(frames_through(filter, {0, 8, 100, 1}) == Samples{0, 8, 100, 1});
  CHECK(frames_through(filter, {1, 0, 200, 1}) == Samples{0, 6, 125, 1});
  CHECK(frames_through(filter, {1, 0, 200, 1}) == Samples{0, 5, 144, 1});
  CHECK(frames_through(filter, {1, 0, 200, 1}) == Samples{1, 3, 158, 1});
  filter.set("expr", "rate", 1);
  CHECK(frames_through(filter, {9, 9, 9, 9}) == Samples{9, 9, 9, 9});
  filter.set("expr", "rate", 0);
  filter.reset();
  CHECK(frames_through(filter, {4, 3, 2, 1}) == Samples{4, 3, 2, 1});

  Filter spoilt(device, Chain::parse("expr('last + 12 / v')"), kFour);
  CHECK(frames_through(spoilt, {0, 1, 2, 3}) == Samples{255, 13, 8, 7});
  CHECK(frames_through(spoilt, {4, 4, 4, 4}) == Samples{7, 16, 11, 10});
}

ON_EVERY_BACKEND("a statistic's field is that of this very frame") {
  Filter filter(device, Chain::parse("s = measure; expr('v - s.mean + 100 + s.stddev')"), kFour);
  CHECK(frames_through(filter, {10, 10, 30, 30}) == Samples{100, 100, 120, 120});
  CHECK(frames_through(filter, {50, 50, 50, 50}) == Samples{100, 100, 100, 100});
  CHECK(filtered(device, "s = measure; expr('v + s.max')", {Format::grayf32, 2, 1}, {-0.5, 0.25}) ==
        Samples{-0.25, 0.5});
}

TEST_CASE("A statistic of RGB serves each channel, or must be told which") {
  const Image rgb = make_image({Format::rgb, 2, 1}, {10, 20, 40, 30, 20, 0});
  CHECK(samples_of(run_reference("s = measure; expr('s.max - v')", rgb)) ==
        Samples{20, 0, 0, 0, 0, 40});
  CHECK(samples_of(run_reference("s = measure; expr('s.sum.b')", rgb)) == Samples{40, 40});
  CHECK_REFUSED(run_reference("s = measure; expr('s.sum')", rgb), invalid_chain, "s.sum.g");
}

TEST_CASE("Stages are set by their number, their operator, or their statement") {
  Filter filter(reference_device(),
                Chain::parse("a = add(1); b = a | add(2); b | expr('v + k * a', k=0)"), kFour);
  filter.set("b.add", "value", 10);
  filter.set(0, "value", 5);
  filter.set("expr", "K", 2);
  CHECK(frames_through(filter, {0, 1, 2, 3}) == Samples{25, 28, 31, 34});
  CHECK(filter.set_levels(Chain::parse("a = add(0); b = a | add(0); b | expr('v + k * a', k=1)")));
  CHECK_FALSE(
      filter.set_levels(Chain::parse("a = add(0); b = add(0); b | expr('v + k * a', k=1)")));
  CHECK_REFUSED(filter.set("add", "value", 1), invalid_argument, "its statement's name");
  CHECK_REFUSED(filter.set("c.add", "value", 1), invalid_argument, "0 stages named 'c.add'");
  CHECK_REFUSED(filter.set("expr", "kk", 1), invalid_argument, "It has: k.");
  CHECK_REFUSED(filter.set("expr", "a", 1), invalid_argument, "no parameter 'a'");
  CHECK_REFUSED(filter.set("expr", "k", NAN), invalid_chain, "must be a number");
  CHECK(frames_through(filter, {0, 1, 2, 3}) == Samples{0, 2, 4, 6});
}

} // namespace rowflow::test
