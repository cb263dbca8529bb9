// The reference against answers worked out from each operator's definition.

#include "sdk/checks.hpp"
#include "support/random_chain.hpp"

#include <cmath>

namespace rowflow::test {
namespace {

using Counts = std::vector<std::uint64_t>;

Samples result(const std::string& chain, const ImageInfo& info, const Samples& samples) {
  return samples_of(run_reference(chain, make_image(info, samples)));
}

/// On one row of gray samples.
Samples row(const std::string& chain, const Samples& samples, Format format = Format::gray8) {
  return result(chain, {format, static_cast<int>(samples.size()), 1}, samples);
}

Samples column(const std::string& chain, const Samples& samples) {
  return result(chain, {Format::gray8, 1, static_cast<int>(samples.size())}, samples);
}

Statistics statistics_of(const std::string& chain, const ImageInfo& info, const Samples& samples) {
  Statistics statistics;
  run_reference(chain, make_image(info, samples), statistics);
  return statistics;
}

Counts counts(const std::string& chain, const Samples& samples, Format format = Format::gray8) {
  return statistics_of(chain, {format, static_cast<int>(samples.size()), 1}, samples)
      .at("histogram")
      .integers();
}

} // namespace

TEST_CASE("add rounds halves upward and saturates") {
  CHECK(row("add(10)", {0, 100, 245, 250}) == Samples{10, 110, 255, 255});
  CHECK(row("add(-10)", {0, 10, 11, 255}) == Samples{0, 0, 1, 245});
  CHECK(row("add(0.5)", {7}) == Samples{8});
  CHECK(row("add(-0.5)", {7}) == Samples{7});
  CHECK(row("add(-0.51)", {7}) == Samples{6});
  CHECK(row("add(1000000)", {0}) == Samples{255});
  CHECK(row("add(300)", {0, 65300}, Format::gray16) == Samples{300, 65535});
  CHECK(row("add(-0.75)", {0.5, 2}, Format::grayf32) == Samples{-0.25, 1.25});
}

TEST_CASE("gain multiplies and then adds") {
  CHECK(row("gain(1.5)", {0, 1, 3, 170, 171}) == Samples{0, 2, 5, 255, 255});
  CHECK(row("gain(2, offset=-20)", {5, 10, 11, 137, 138}) == Samples{0, 0, 2, 254, 255});
  CHECK(row("gain(-1, 100)", {0, 99, 101}) == Samples{100, 1, 0});
  CHECK(row("gain(257)", {1, 255, 256}, Format::gray16) == Samples{257, 65535, 65535});
  CHECK(row("gain(1000000)", {0, 65535}, Format::gray16) == Samples{0, 65535});
  CHECK(row("gain(-4, 0.5)", {0, 0.5}, Format::grayf32) == Samples{0.5, -1.5});
}

TEST_CASE("invert subtracts from white") {
  CHECK(row("invert", {0, 55, 255}) == Samples{255, 200, 0});
  CHECK(row("invert", {0, 535, 65535}, Format::gray16) == Samples{65535, 65000, 0});
  CHECK(row("invert", {0, 0.25, 3}, Format::grayf32) == Samples{1, 0.75, -2});
}

TEST_CASE("threshold is white strictly above its level") {
  CHECK(row("threshold(40)", {0, 40, 41, 255}) == Samples{0, 0, 255, 255});
  CHECK(row("threshold(40.9, invert=true)", {40, 41}) == Samples{255, 0});
  CHECK(row("threshold(-1)", {0}) == Samples{255});
  CHECK(row("threshold(255)", {255}) == Samples{0});
  CHECK(row("threshold(300)", {300, 301}, Format::gray16) == Samples{0, 65535});
  CHECK(row("threshold(0.5)", {0.5, 0.625}, Format::grayf32) == Samples{0, 1});
}

TEST_CASE("masks are centred and not flipped") {
  // A single 1 draws the mask turned half round, and floats keep the negative weights.
  const auto weights = [](const char* chain) {
    const Samples drawn = result(chain, {Format::grayf32, 3, 3}, {0, 0, 0, 0, 1, 0, 0, 0, 0});
    return Samples(drawn.rbegin(), drawn.rend());
  };
  CHECK(weights("blur | gain(16)") == Samples{1, 2, 1, 2, 4, 2, 1, 2, 1});
  CHECK(weights("sharpen") == Samples{0, -1, 0, -1, 5, -1, 0, -1, 0});
  CHECK(weights("emboss") == Samples{-2, -1, 0, -1, 1, 1, 0, 1, 2});
  CHECK(weights("outline") == Samples{-1, -1, -1, -1, 8, -1, -1, -1, -1});
  CHECK(weights("sobel_left") == Samples{1, 0, -1, 2, 0, -2, 1, 0, -1});
  CHECK(weights("sobel_right") == Samples{-1, 0, 1, -2, 0, 2, -1, 0, 1});
  CHECK(weights("sobel_top") == Samples{1, 2, 1, 0, 0, 0, -1, -2, -1});
  CHECK(weights("sobel_bottom") == Samples{-1, -2, -1, 0, 0, 0, 1, 2, 1});
}

TEST_CASE("masks round halves upward and saturate") {
  CHECK(row("blur", {0, 0, 2, 0, 0}) == Samples{0, 1, 1, 1, 0});
  CHECK(row("blur", {0, 0, 1, 0, 0}) == Samples{0, 0, 1, 0, 0});
  CHECK(row("box(3)", {0, 0, 1, 1, 0}) == Samples{0, 0, 1, 1, 0});
  CHECK(row("box(1)", {3, 200}) == Samples{3, 200});
  CHECK(row("sharpen", {10, 10, 100, 10, 10}) == Samples{10, 0, 255, 0, 10});
  CHECK(row("sharpen", {10, 10, 100, 10, 10}, Format::gray16) == Samples{10, 0, 280, 0, 10});
  CHECK(row("box(31)", {65535}, Format::gray16) == Samples{65535});
}

TEST_CASE("sobel floors its root or adds magnitudes") {
  // At the centre of this slope gx is 8 and gy is 24, whose root is 25.3.
  const Samples slope{0, 1, 2, 3, 4, 5, 6, 7, 8};
  CHECK(result("sobel", {Format::gray8, 3, 3}, slope) ==
        Samples{12, 14, 12, 24, 25, 24, 12, 14, 12});
  CHECK(result("invert | sobel(l1)", {Format::gray8, 3, 3}, slope) ==
        Samples{16, 20, 16, 28, 32, 28, 16, 20, 16});
  CHECK(result("sobel", {Format::grayf32, 3, 3}, slope)[4] == static_cast<float>(std::sqrt(640.0)));
  CHECK(row("sobel", {0, 16383, 0, 0, 16384}, Format::gray16) ==
        Samples{65532, 0, 65532, 65535, 65535});
}

TEST_CASE("borders replicate or reflect or blank") {
  for (const auto line :
       {+[](const std::string&chain, const Samples&in) { return row(chain, in); }, &column}) {
    CHECK(line("box(3)", {30, 60, 120}) == Samples{40, 70, 100});
    CHECK(line("box(3, reflect)", {30, 60, 120}) == Samples{50, 70, 80});
    CHECK(line("box(5)", {10, 20, 40, 80}) == Samples{18, 32, 46, 60});
    CHECK(line("box(5, reflect)", {10, 20, 40, 80}) == Samples{26, 34, 38, 40});
    // A window wider than the frame reflects again and again: 70 0 70 [0 70] 0 70 0.
    CHECK(line("box(7, reflect)", {0, 70}) == Samples{40, 30});
    CHECK(line("box(7, reflect)", {9}) == Samples{9});
    CHECK(line("box(3, blank)", {30, 60, 120}) == Samples{0, 0, 0});
  }
  CHECK(result("blur(blank)", {Format::gray8, 4, 3}, {9}) ==
        Samples{0, 0, 0, 0, 0, 9, 9, 0, 0, 0, 0, 0});
  CHECK(result("box(5, blank) | crop(0, 2, 6, 1)", {Format::gray8, 6, 5}, {9}) ==
        Samples{0, 0, 9, 9, 0, 0});
}

TEST_CASE("each stage has its own rounding and saturation and border") {
  CHECK(row("add(200) | add(-200)", {10, 100}) == Samples{10, 55});
  CHECK(row("gain(0.5) | gain(2)", {3}) == Samples{4});
  CHECK(row("box(3) | crop(1, 0, 2, 1)", {30, 60, 120}) == Samples{70, 100});
  CHECK(row("crop(1, 0, 2, 1) | box(3)", {30, 60, 120}) == Samples{80, 100});
}

TEST_CASE("a chain gives what its stages give one by one") {
  Random random(1);
  for (const Format format : all_formats()) {
    const Image input = make_image({format, 47, 35}, Content::mixed, random);
    const std::string chain =
        fit_pattern(random_pattern({8}, format, random), input.info(), random);
    Image staged = run_reference("copy", input);
    for (const std::string& stage : stages_of(chain)) {
      staged = run_reference(stage, staged);
    }
    CAPTURE(chain, to_string(format));
    CHECK(differences(run_reference(chain, input), staged) == kNoFault);
  }
}

TEST_CASE("on RGB each channel is filtered and alpha stays") {
  for (const Format format : {Format::rgb, Format::bgr}) {
    CHECK(result("box(3)", {format, 2, 1}, {0, 30, 90, 3, 60, 0}) == Samples{1, 40, 60, 2, 50, 30});
  }
  for (const Format format : {Format::rgba, Format::bgra, Format::rgbx, Format::bgrx}) {
    CHECK(result("invert", {format, 1, 1}, {0, 5, 55, 7}) == Samples{255, 250, 200, 7});
    CHECK(result("sobel(border=blank)", {format, 1, 1}, {1, 2, 3, 7}) == Samples{0, 0, 0, 7});
  }
  CHECK(result("threshold(5)", {Format::rgba64, 1, 1}, {6, 5, 6, 7}) ==
        Samples{65535, 0, 65535, 7});
}

TEST_CASE("on YUV luma is filtered and chroma stays or becomes neutral") {
  for (const Format format : {Format::nv12, Format::nv21, Format::i420, Format::yv12}) {
    CHECK(result("add(1)", {format, 2, 2}, {1, 2, 3, 4, 50, 60}) == Samples{2, 3, 4, 5, 50, 60});
  }
  CHECK(result("add(1)", {Format::y42b, 2, 1}, {1, 2, 50, 60}) == Samples{2, 3, 50, 60});
  CHECK(result("add(1)", {Format::y444, 1, 1}, {1, 50, 60}) == Samples{2, 50, 60});
  CHECK(result("add(1)", {Format::yuy2, 2, 1}, {1, 50, 2, 60}) == Samples{2, 50, 3, 60});
  CHECK(result("add(1)", {Format::uyvy, 2, 1}, {50, 1, 60, 2}) == Samples{50, 2, 60, 3});

  const auto chroma_after = [](const char* chain) {
    const Samples samples = result(chain, {Format::nv12, 1, 1}, {9, 50, 60});
    return Samples{samples[1], samples[2]};
  };
  for (const char* chain : {"copy", "gain(1)", "gamma(2)", "blur", "sharpen", "emboss", "box(3)"}) {
    CAPTURE(chain);
    CHECK(chroma_after(chain) == Samples{50, 60});
  }
  CHECK(chroma_after("gain(0.5)") == Samples{89, 94});
  CHECK(chroma_after("invert") == Samples{206, 196});
  for (const char* chain : {"threshold(1)", "outline", "sobel", "sobel_left", "sobel_right",
                            "sobel_top", "sobel_bottom", "sobel | invert", "blur(blank)"}) {
    CAPTURE(chain);
    CHECK(chroma_after(chain) == Samples{128, 128});
  }
}

TEST_CASE("packed YUV of odd width ends with a repeat of its last pixel") {
  CHECK(result("add(1)", {Format::yuy2, 3, 1}, {1, 50, 2, 60, 3, 70, 99, 80}) ==
        Samples{2, 50, 3, 60, 4, 70, 4, 80});
  CHECK(result("flip(horizontal)", {Format::uyvy, 3, 1}, {50, 1, 60, 2, 70, 3, 80, 99}) ==
        Samples{70, 3, 80, 2, 50, 1, 60, 1});
}

TEST_CASE("gray keeps luma or mixes RGB and keeps the depth") {
  const Samples primaries{255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255};
  CHECK(result("gray", {Format::rgb, 4, 1}, primaries) == Samples{76, 150, 29, 255});
  CHECK(result("gray", {Format::bgr, 4, 1}, primaries) == Samples{29, 150, 76, 255});
  CHECK(result("gray", {Format::bgra, 1, 1}, {0, 0, 255, 9}) == Samples{76});
  CHECK(result("gray", {Format::rgb48, 2, 1}, {1000, 0, 0, 65535, 65535, 65535}) ==
        Samples{299, 65535});
  CHECK(result("gray", {Format::nv12, 2, 2}, {1, 2, 3, 4, 50, 60}) == Samples{1, 2, 3, 4});
  CHECK(result("gray", {Format::uyvy, 2, 1}, {50, 1, 60, 2}) == Samples{1, 2});
  CHECK(row("gray", {0.25}, Format::grayf32) == Samples{0.25});
}

TEST_CASE("crop and flip move every plane") {
  const Samples six{1, 2, 3, 4, 5, 6};
  CHECK(result("flip(horizontal)", {Format::gray8, 3, 2}, six) == Samples{3, 2, 1, 6, 5, 4});
  CHECK(result("flip(vertical)", {Format::gray8, 3, 2}, six) == Samples{4, 5, 6, 1, 2, 3});
  CHECK(result("crop(1, 1, 2, 1)", {Format::gray8, 3, 2}, six) == Samples{5, 6});
  CHECK(result("flip(horizontal)", {Format::rgba, 2, 1}, {1, 2, 3, 4, 5, 6, 7, 8}) ==
        Samples{5, 6, 7, 8, 1, 2, 3, 4});

  const Samples frame{1, 2, 3, 4, 5, 6, 7, 8, 50, 60, 70, 80};
  CHECK(result("flip(horizontal)", {Format::nv12, 4, 2}, frame) ==
        Samples{4, 3, 2, 1, 8, 7, 6, 5, 70, 80, 50, 60});
  CHECK(result("flip(horizontal)", {Format::i420, 4, 2}, frame) ==
        Samples{4, 3, 2, 1, 8, 7, 6, 5, 60, 50, 80, 70});
  CHECK(result("flip(vertical)", {Format::nv12, 2, 4}, frame) ==
        Samples{7, 8, 5, 6, 3, 4, 1, 2, 70, 80, 50, 60});
  CHECK(result("crop(2, 0, 1, 1)", {Format::nv12, 4, 2}, frame) == Samples{3, 70, 80});
  CHECK(result("crop(2, 0, 2, 2)", {Format::yv12, 4, 2}, frame) == Samples{3, 4, 7, 8, 60, 80});
  CHECK(result("flip(horizontal)", {Format::yuy2, 2, 1}, {1, 50, 2, 60}) == Samples{2, 50, 1, 60});
}

TEST_CASE("histogram bins are equal parts of a half-open range") {
  CHECK(counts("histogram(4)", {0, 63, 64, 191, 192, 255}) == Counts{2, 1, 1, 2});
  CHECK(counts("histogram(3)", {85, 86, 170, 171}) == Counts{1, 2, 1});
  CHECK(counts("histogram(2, low=10, high=20)", {9, 10, 14, 15, 19, 20}) == Counts{2, 2});
  CHECK(counts("histogram(4, low=-1, high=1)", {0, 1}) == Counts{0, 0, 1, 0});
  CHECK(counts("histogram(2, saturate=3)", {0, 0, 0, 0, 200}) == Counts{3, 1});
  CHECK(counts("histogram(2)", {32767, 32768, 65535}, Format::gray16) == Counts{1, 2});
  CHECK(counts("histogram(65536)", {65535}, Format::gray16).back() == 1);
  CHECK(counts("histogram(2)", {-0.125, 0, 0.5, 1, 1.125}, Format::grayf32) == Counts{1, 2});
  CHECK(counts("histogram(2, high=1)", {0, 0.5, 1}, Format::grayf32) == Counts{1, 1});
}

TEST_CASE("histogram measures its region at its place in the chain") {
  const Statistics statistics = statistics_of(
      "histogram(2, name=before, region=[1 0 2 1]) | invert | histogram(2) | crop(0, 0, 1, 1)",
      {Format::gray8, 3, 2}, {0, 0, 200, 0, 0, 0});
  CHECK(statistics.at("before").integers() == Counts{1, 1});
  CHECK(statistics.at("histogram").integers() == Counts{1, 5});
  CHECK(row("histogram", {3, 1, 2}) == Samples{3, 1, 2});
}

TEST_CASE("histogram measures luma or R and G and B whatever the storage") {
  const Statistic colour =
      statistics_of("histogram(4)", {Format::bgra, 1, 1}, {0, 64, 128, 255}).at("histogram");
  REQUIRE(colour.channels() == 3);
  CHECK(colour.integers(0) == Counts{0, 0, 1, 0});
  CHECK(colour.integers(1) == Counts{0, 1, 0, 0});
  CHECK(colour.integers(2) == Counts{1, 0, 0, 0});

  const Statistic luma =
      statistics_of("histogram(2)", {Format::yuy2, 1, 1}, {0, 200, 200, 200}).at("histogram");
  CHECK(luma.channels() == 1);
  CHECK(luma.integers() == Counts{1, 0});
}

} // namespace rowflow::test
