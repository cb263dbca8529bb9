// Users' functions on a GPU, against built-in stages that give the same.

#include "custom/code.hpp"
#include "custom_examples.hpp"
#include "support/comparison.hpp"

#include <cmath>

namespace rowflow::test {
namespace {

using detail::concat;

/// Lopsided, so that a wrong offset shows.
constexpr const char* kEmboss = R"(
float filter(Window<1> in) {
  return in() + in(1, 0) + in(0, 1) - in(-1, 0) - in(0, -1) + 2 * (in(1, 1) - in(-1, -1));
})";

std::string dilation(int radius) {
  return concat("float filter(const Window<", radius, R"(>& in) {
  float most = in();
  for (int dy = -in.radius; dy <= in.radius; ++dy)
    for (int dx = -in.radius; dx <= in.radius; ++dx) most = fmaxf(most, in(dx, dy));
  return most;
})");
}

struct Twins {
  Format format;
  std::string pattern; ///< With `{}` for the stage.
  std::string custom;
  std::string built_in;
};

std::string replaced(std::string text, const std::string& part, const std::string& by) {
  return text.replace(text.find(part), part.size(), by);
}

void compare_twins(const Device& gpu, const std::vector<Twins>& all, bool is_exact = false) {
  Sweep sweep{{{33, 17}, {1, 1}, {2, 2}, {16, 3}, {301, 45}, {544, 90}, {1031, 7}}};
  if (is_exact) {
    sweep = {{{1, 1}, {33, 17}, {48, 5}, {523, 9}}, {Memory::device}, true};
  }
  Random random(1);
  for (const Twins& twins : all) {
    CHECK(faults_of({gpu}, replaced(twins.pattern, "{}", twins.custom), twins.format, sweep, random,
                    [&](const std::string& chain) {
                      return replaced(chain, twins.custom, twins.built_in);
                    }) == kNoFault);
  }
}

Samples run_on(const Device& device, Filter& filter, const Image& input) {
  Image output(device, filter.output_info());
  filter.run(input, output);
  return samples_of(output);
}

} // namespace

TEST_CASE("a custom window in registers equals its built-in twin", "[gpu]") {
  if (const std::optional<Device> gpu = open_gpu()) {
    compare_twins(
        *gpu,
        {{Format::gray8, "{}", custom_stage(kEmboss), "emboss"},
         {Format::gray16, "{}", custom_stage(kEmboss, ", reflect"), "emboss(reflect)"},
         {Format::grayf32, "{}", custom_stage(kEmboss, ", blank"), "emboss(blank)"},
         {Format::bgra, "{}", custom_stage(kEmboss), "emboss"},
         {Format::yuy2, "flip(horizontal) | blur | {} | histogram", custom_stage(kEmboss),
          "emboss"},
         {Format::nv12, "crop(?) | {} | flip(vertical)", custom_stage(dilation(2)), "dilate(5)"},
         {Format::rgb48, "{}", custom_stage("float filter(Pixel in) { return in.white - in(); }"),
          "invert"}});
  }
}

TEST_CASE("a custom window in shared memory equals its built-in twin", "[gpu][sanitizer]") {
  if (const std::optional<Device> gpu = open_gpu()) {
    compare_twins(*gpu,
                  {{Format::gray8, "{}", custom_stage(dilation(7)), "dilate(15)"},
                   {Format::rgba, "blur | {} | sobel", custom_stage(dilation(2), ", blank"),
                    "dilate(5, blank)"},
                   {Format::gray16, "{}",
                    custom_stage("float filter(Window<3> in) { return in(3, -2); }", ", reflect"),
                    "convolve([0 0 0 0 0 0 1; 0 0 0 0 0 0 0; 0 0 0 0 0 0 0; 0 0 0 0 0 0 0; 0 0 0 0 "
                    "0 0 0], border=reflect)"}},
                  true);
  }
}

TEST_CASE("a custom function knows its place, and its result is rounded and saturated", "[gpu]") {
  const std::optional<Device> gpu = open_gpu();
  if (!gpu) {
    return;
  }
  const Chain place = with_code(R"(float filter(Window<1> in) {
    return in.channel == 0 ? in.x + 10 * in.y : in.channel == 1 ? in.width * in.height * in.channels : in(-9, 0, 0);
  })");
  CHECK(filtered(*gpu, place, make_image({Format::bgr, 2, 2}, {1, 2, 3, 4, 5, 6})) ==
        Samples{3, 12, 0, 3, 12, 1, 3, 12, 10, 3, 12, 11});
  const Chain ends = with_code(R"(float filter(Pixel in) {
    const float results[] = {-3, 0.49999997F, 0.5F, 254.5F, 1e30F, sqrtf(-1 - in())};
    return results[in.x];
  })");
  CHECK(filtered(*gpu, ends, make_image({Format::gray8, 6, 1}, {9})) ==
        Samples{0, 0, 1, 255, 255, 0});
}

TEST_CASE("a custom function's parameters change with no compile", "[gpu]") {
  const std::optional<Device> gpu = open_gpu();
  if (!gpu) {
    return;
  }
  const std::string code = R"(
float filter(Pixel in, float a = 1, float b = 2, float c = 3, float d = 4, int e = 5, float lastOne = 6) {
  return in.x == 0 ? a : in.x == 1 ? b + c + d : in.x == 2 ? e / 2 : lastOne;
})";
  const Image input = make_image({Format::gray8, 4, 1}, {0});
  Filter filter(*gpu, with_code(code, "custom(a.cu, a=7) | add(10)"), input.info());
  const int compiles = filter.compiles();
  CHECK(run_on(*gpu, filter, input) == Samples{17, 19, 12, 16});

  filter.set("custom", "lastOne", 60);
  filter.set("custom", "e", 9);
  CHECK_REFUSED(filter.set("custom", "f", 1), invalid_chain, "no parameter 'f'");
  CHECK(run_on(*gpu, filter, input) == Samples{17, 19, 14, 70});
  CHECK(filter.compiles() == compiles);
  CHECK_REFUSED(Filter(*gpu, with_code("float filter(Pixel in) {\n oops }"), input.info()),
                invalid_chain, "mine.cu:2: error");
}

TEST_CASE("the custom examples do what they say", "[gpu]") {
  const std::optional<Device> gpu = open_gpu();
  if (!gpu) {
    return;
  }
  CHECK(filtered(*gpu, with_code(kUnsharp), make_image({Format::gray8, 4, 1}, {60, 60, 90, 90})) ==
        Samples{60, 50, 100, 90});

  const Samples lit =
      filtered(*gpu, with_code(kSpotlight), make_image({Format::rgb, 20, 20}, {90, 30, 0}));
  CHECK(Samples(lit.begin(), lit.begin() + 3) == Samples{20, 20, 20});
  CHECK(Samples(lit.begin() + 630, lit.begin() + 633) == Samples{90, 30, 0});

  const Samples smooth =
      filtered(*gpu, with_code(kBilateral),
               make_image({Format::gray8, 8, 1}, {20, 24, 20, 24, 220, 224, 220, 224}));
  for (std::size_t x = 0; x < smooth.size(); ++x) {
    CHECK(std::abs(smooth[x] - (x < 4 ? 22 : 222)) <= 1);
  }
}

} // namespace rowflow::test
