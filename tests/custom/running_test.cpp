// Users' functions on every back end, against built-in stages, hand-worked answers and the
// reference.

#include "custom/builtins.hpp"
#include "custom/code.hpp"
#include "custom_examples.hpp"
#include "support/comparison.hpp"
#include "support/compiler.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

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

void compare_twins(const Devices& devices, const std::vector<Twins>& all, bool is_exact = false) {
  Sweep sweep{{{33, 17}, {1, 1}, {2, 2}, {16, 3}, {301, 45}, {544, 90}, {1031, 7}}};
  if (is_exact) {
    sweep = {{{1, 1}, {33, 17}, {48, 5}, {523, 9}}, {Memory::device}, true};
  }
  Random random(1);
  for (const Twins& twins : all) {
    CHECK(faults_of(devices, replaced(twins.pattern, "{}", twins.custom), twins.format, sweep,
                    random, [&](const std::string& chain) {
                      return replaced(chain, twins.custom, twins.built_in);
                    }) == kNoFault);
  }
}

/// The reference, and each form of `cpu`.
Devices host_devices() {
  Devices devices(cpu_devices().begin(), cpu_devices().end());
  devices.emplace_back(reference_device());
  return devices;
}

/// With the reference too, where that can run it.
Devices beside_reference(const Device& gpu) {
  return has_compiler() ? Devices{gpu, reference_device()} : Devices{gpu};
}

/// Any other order of rounding, or a wrong place, channel or neighbour, changes its result.
constexpr const char* kArithmetic = R"(
float filter(Window<2> in, float gain = 0.37) {
  const float across = in(2, -1, 0) * gain - in(-2, 2, 2) / 7;
  return sqrtf(across * across + in() * in(1, 1)) * 0.9F + (in.x * 3 + in.y) % 5 - in.channel;
})";

Samples run_on(const Device& device, Filter& filter, const Image& input) {
  Image output(device, filter.output_info());
  filter.run(input, output);
  return samples_of(output);
}

std::vector<Twins> small_twins() {
  return {
      {Format::gray8, "{}", custom_stage(kEmboss), "emboss"},
      {Format::gray16, "{}", custom_stage(kEmboss, ", reflect"), "emboss(reflect)"},
      {Format::grayf32, "{}", custom_stage(kEmboss, ", blank"), "emboss(blank)"},
      {Format::bgra, "{}", custom_stage(kEmboss), "emboss"},
      {Format::yuy2, "flip(horizontal) | blur | {} | histogram", custom_stage(kEmboss), "emboss"},
      {Format::nv12, "crop(?) | {} | flip(vertical)", custom_stage(dilation(2)), "dilate(5)"},
      {Format::rgb48, "{}", custom_stage("float filter(Pixel in) { return in.white - in(); }"),
       "invert"}};
}

std::vector<Twins> large_twins() {
  return {
      {Format::gray8, "{}", custom_stage(dilation(7)), "dilate(15)"},
      {Format::rgba, "blur | {} | sobel", custom_stage(dilation(2), ", blank"), "dilate(5, blank)"},
      {Format::gray16, "{}",
       custom_stage("float filter(Window<3> in) { return in(3, -2); }", ", reflect"),
       "convolve([0 0 0 0 0 0 1; 0 0 0 0 0 0 0; 0 0 0 0 0 0 0; 0 0 0 0 0 0 0; 0 0 0 0 "
       "0 0 0], border=reflect)"}};
}

} // namespace

TEST_CASE("a custom window in registers equals its built-in twin", "[gpu]") {
  if (const std::optional<Device> gpu = open_gpu()) {
    compare_twins(beside_reference(*gpu), small_twins());
  }
}

TEST_CASE("a custom window in shared memory equals its built-in twin", "[gpu][sanitizer]") {
  if (const std::optional<Device> gpu = open_gpu()) {
    compare_twins(beside_reference(*gpu), large_twins(), true);
  }
}

TEST_CASE("a custom window on the CPU equals its built-in twin", "[cpu]") {
  if (can_run_custom()) {
    compare_twins(host_devices(), small_twins());
    compare_twins(host_devices(), large_twins());
  }
}

TEST_CASE("custom arithmetic on the GPU gives the reference's bytes", "[gpu]") {
  const std::optional<Device> gpu = open_gpu();
  if (!gpu || !can_run_custom()) {
    return;
  }
  Random random(1);
  for (const Format format : {Format::nv12, Format::rgb48}) {
    CHECK(faults_of({*gpu}, custom_stage(kArithmetic), format, {{{301, 45}, {1, 1}}}, random) ==
          kNoFault);
  }
}

TEST_CASE("custom arithmetic on the cpu gives the reference's bytes in every format", "[cpu]") {
  if (!can_run_custom()) {
    return;
  }
  const std::string point =
      custom_stage("float filter(Pixel in) { return in(0, 0, 1) * 0.7F + in.y - in.x % 3; }");
  const std::vector<std::string> patterns{
      custom_stage(kArithmetic, ", reflect") + " | histogram", "add(3) | " + point + " | invert",
      "crop(?) | flip(vertical) | " + custom_stage(kArithmetic, ", blank") + " | blur | " + point +
          " | crop(?)"};
  const Devices devices{cpu_devices().front(), cpu_devices().back()};
  Random random(1);
  for (const Format format : all_formats()) {
    for (const std::string& pattern : patterns) {
      CHECK(faults_of(devices, pattern, format, {{{1, 1}, {4, 3}, {130, 41}}}, random) == kNoFault);
    }
  }
}

ON_EVERY_BACKEND("a custom function has CUDA's functions, and nothing is contracted") {
  if (!can_run_custom(device.backend())) {
    return;
  }
  const Samples results = filtered(device, with_code(code_of_known_values()),
                                   make_image({Format::grayf32, std::size(kKnownValues), 1}, {1}));
  for (std::size_t i = 0; i < results.size(); ++i) {
    const auto& known = kKnownValues[i];
    CAPTURE(known.expression, results[i]);
    CHECK(std::abs(results[i] - known.value) <= 3e-6 * std::max(std::abs(known.value), 1.0));
  }
}

ON_EVERY_BACKEND("a custom function knows its place, and its result is rounded and saturated") {
  if (!can_run_custom(device.backend())) {
    return;
  }
  const Chain place = with_code(R"(float filter(Window<1> in) {
    return in.channel == 0 ? in.x + 10 * in.y : in.channel == 1 ? in.width * in.height * in.channels : in(-9, 0, 0);
  })");
  CHECK(filtered(device, place, make_image({Format::bgr, 2, 2}, {1, 2, 3, 4, 5, 6})) ==
        Samples{3, 12, 0, 3, 12, 1, 3, 12, 10, 3, 12, 11});
  const Chain ends = with_code(R"(float filter(Pixel in) {
    const float results[] = {-3, 0.49999997F, 0.5F, 254.5F, 1e30F, sqrtf(-1 - in())};
    return results[in.x];
  })");
  CHECK(filtered(device, ends, make_image({Format::gray8, 6, 1}, {9})) ==
        Samples{0, 0, 1, 255, 255, 0});
}

TEST_CASE("a custom function on the CPU sees each border, and leaves chroma and alpha") {
  if (!can_run_custom()) {
    return;
  }
  const std::string code =
      "#define rows oops\nfloat filter(Window<1> in) { return in(-1, 0) + 1; }";
  const Image luma = make_image({Format::nv12, 4, 4}, {20, 30, 40, 50});
  for (const Device& device : host_devices()) {
    const auto second_row = [&](const char* chain) {
      const Samples all = filtered(device, with_code(code, chain), luma);
      return Samples(all.begin() + 4, all.begin() + 8);
    };
    CHECK(second_row("custom(a.cu)") == Samples{21, 21, 31, 41});
    CHECK(second_row("custom(a.cu, reflect)") == Samples{31, 21, 31, 41});
    CHECK(second_row("custom(a.cu, blank)") == Samples{16, 21, 31, 16});
    CHECK(filtered(device, with_code(code),
                   make_image({Format::nv12, 2, 2}, {20, 30, 40, 50, 90, 200})) ==
          Samples{21, 21, 41, 41, 90, 200});
    CHECK(filtered(device, with_code(code),
                   make_image({Format::bgra, 2, 1}, {1, 2, 3, 4, 5, 6, 7, 8})) ==
          Samples{2, 3, 4, 4, 2, 3, 4, 8});
  }
}

ON_EVERY_BACKEND("a custom function's parameters change with no compile") {
  if (!can_run_custom(device.backend())) {
    return;
  }
  const std::string code = R"(
float filter(Pixel in, float a = 1, float b = 2, float c = 3, float d = 4, int e = 5, float lastOne = 6) {
  return in.x == 0 ? a : in.x == 1 ? b + c + d : in.x == 2 ? e / 2 : lastOne;
})";
  const Image input = make_image({Format::gray8, 4, 1}, {0});
  Filter filter(device, with_code(code, "custom(a.cu, a=7) | add(10)"), input.info());
  const int compiles = filter.compiles();
  CHECK(run_on(device, filter, input) == Samples{17, 19, 12, 16});

  filter.set("custom", "lastOne", 60);
  filter.set("custom", "e", 9);
  CHECK_REFUSED(filter.set("custom", "f", 1), invalid_chain, "no parameter 'f'");
  CHECK(run_on(device, filter, input) == Samples{17, 19, 14, 70});
  CHECK(filter.compiles() == compiles);
  CHECK_REFUSED(Filter(device, with_code("float filter(Pixel in) {\n oops }"), input.info()),
                invalid_chain, "mine.cu:2: error");
}

ON_EVERY_BACKEND("the custom examples do what they say") {
  if (!can_run_custom(device.backend())) {
    return;
  }
  CHECK(filtered(device, with_code(kUnsharp),
                 make_image({Format::gray8, 4, 1}, {60, 60, 90, 90})) == Samples{60, 50, 100, 90});

  const Samples lit =
      filtered(device, with_code(kSpotlight), make_image({Format::rgb, 20, 20}, {90, 30, 0}));
  CHECK(Samples(lit.begin(), lit.begin() + 3) == Samples{20, 20, 20});
  CHECK(Samples(lit.begin() + 630, lit.begin() + 633) == Samples{90, 30, 0});

  const Samples smooth =
      filtered(device, with_code(kBilateral),
               make_image({Format::gray8, 8, 1}, {20, 24, 20, 24, 220, 224, 220, 224}));
  for (std::size_t x = 0; x < smooth.size(); ++x) {
    CHECK(std::abs(smooth[x] - (x < 4 ? 22 : 222)) <= 1);
  }
}

} // namespace rowflow::test
