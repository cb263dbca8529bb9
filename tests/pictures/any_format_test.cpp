// A chain shows the same picture whichever format a pipeline happened to negotiate.

#include "operators/operator.hpp"
#include "pictures/scenes.hpp"
#include "support/resources.hpp"

#include <map>

namespace rowflow::test {
namespace {

using detail::OnYuv;
using detail::Operator;

constexpr int kSceneWidth = 352;
constexpr int kSceneHeight = 256;

/// Sharp steps of brightness, under colours that change slowly enough for 4:2:0 to hold them.
Image colour_scene() {
  return drawn(kSceneWidth, kSceneHeight, [](int x, int y) {
    const double gray = 90 + ((x / 9 + y / 7) % 2 == 0 ? 8 : -8);
    return Rgb{gray + 35 * std::sin(x / 40.0), gray + 25 * std::cos(y / 45.0),
               gray + 35 * std::sin((x + y) / 60.0)};
  });
}

/// It reaches black and white.
Image gray_scene() {
  return drawn(kSceneWidth, kSceneHeight, [](int x, int y) {
    const double step = (x / 9 + y / 7) % 2 == 0 ? 20 : -20;
    const double gray =
        std::clamp(120 + 130 * std::sin(x / 40.0) * std::cos(y / 33.0) + step, 0.0, 255.0);
    return Rgb{gray, gray, gray};
  });
}

/// The operator's example, with files that exist.
std::string example_of(const Operator& op) {
  const std::map<std::string_view, std::string> files{
      {"undistort", sample_file("camera.yaml") + ", made_for=frame"},
      {"remap", sample_file("map.npy")},
      {"lut", sample_file("curve.txt")},
      {"flatfield", '\'' + field_file("line.pgm", kSceneWidth, 1) + '\''}};
  if (op.name == "load") {
    return "back = load('" + field_file("colour.png", kSceneWidth, kSceneHeight) +
           "') | box(31); blend(back)";
  }
  const auto file = files.find(op.name);
  return file != files.end() ? std::string(op.name) + '(' + file->second + ')'
                             : std::string(op.example);
}

/// A tensor's elements are taken back to about the scale of levels.
Samples result_of(const std::string& chain, const Image& input) {
  const Image result = run_reference(chain, input);
  if (!Chain::parse(chain).has("tensor")) {
    return shown(result);
  }
  Samples elements = samples_of(result);
  for (double& element : elements) {
    element *= 255 * 0.225;
  }
  return elements;
}

/// Leaves out the pixels beside the black around a warped or boxed picture. They share chroma
/// with it, and 4:2:0 cannot hold so sharp an edge.
Samples without_rim(Samples samples, const Samples& right, const std::string& chain) {
  constexpr int kRim = 2;
  const Image of_white =
      run_reference(chain, make_image({Format::gray8, kSceneWidth, kSceneHeight}, {255}));
  const Samples covered = samples_of(of_white);
  const ImageInfo& info = of_white.info();
  const auto first_of = [&](int x, int y) {
    return 3 * (std::size_t{1} * std::clamp(y, 0, info.height - 1) * info.width +
                std::clamp(x, 0, info.width - 1));
  };
  for (int i = 0; i < info.width * info.height; ++i) {
    if (covered[i] == 255) {
      continue;
    }
    for (int dy = -kRim; dy <= kRim; ++dy) {
      for (int dx = -kRim; dx <= kRim; ++dx) {
        const std::size_t at = first_of(i % info.width + dx, i / info.width + dy);
        std::copy_n(&right[at], 3, &samples[at]);
      }
    }
  }
  return samples;
}

/// RGB whose samples have the scale of that format's, since a chain's numbers are in that scale.
Image rgb_like(Format format, const Image& scene) {
  ImageInfo info = scene.info();
  const double white = detail::greatest_sample({format});
  info.format = white > 255 ? Format::rgb48 : Format::rgb;
  info.bits = white == 1023 ? 10 : 0;
  Samples samples = samples_of(scene);
  for (double& sample : samples) {
    sample = std::round(sample * white / 255);
  }
  return make_image(info, samples);
}

/// Where the chain refuses RGB, full-range 4:4:4 stands in for it.
void compare_formats(const std::string& chain, const Image& scene, int tolerance,
                     bool tries_limited, bool tries_deep) {
  const Chain parsed = Chain::parse(chain);
  const bool takes_rgb = parsed.output_format(Format::rgb).has_value();
  const bool has_rim = chain.find("letterbox") != std::string::npos || parsed.has("remap") ||
                       parsed.has("undistort");
  for (const Format format :
       {Format::nv12, Format::y444, Format::yuy2, Format::p010, Format::i420_10le}) {
    if (!parsed.output_format(format) || (!tries_deep && sample_size(format) > 1)) {
      continue;
    }
    const Samples right =
        result_of(chain, takes_rgb ? rgb_like(format, scene)
                                   : run_reference("convert(y444, bt709, full)", scene));
    for (const std::string range : {"full", "limited"}) {
      if (tries_limited || range == "full") {
        const std::string stored =
            detail::concat("convert(", to_string(format), ", bt709, ", range, ')');
        CAPTURE(chain, stored);
        Samples result = result_of(chain, run_reference(stored, scene));
        if (has_rim) {
          result = without_rim(std::move(result), right, chain);
        }
        CHECK(distance(result, right) <= tolerance);
      }
    }
  }
}

} // namespace

TEST_CASE("each operator shows on YUV what it shows on RGB, or its table says why not") {
  for (const Operator& op : detail::operator_table()) {
    const std::string chain = example_of(op);
    // Further ports only pass an image on.
    if (op.name == "custom" || op.name == "input" || op.name == "output" ||
        !Chain::parse(chain).output_format(Format::y444)) {
      continue;
    }
    const OnYuv& promise = op.on_yuv;
    CHECK((promise.scope == OnYuv::any_picture || !promise.why_not.empty()));
    const bool heeds_levels = promise.scope != OnYuv::full_range_grays;
    compare_formats(chain, gray_scene(), promise.tolerance, heeds_levels, heeds_levels);
    if (promise.scope == OnYuv::any_picture) {
      compare_formats(chain, colour_scene(), promise.tolerance, true, true);
    }
  }
}

TEST_CASE("other arguments and whole chains show on YUV what they show on RGB") {
  for (const char* chain :
       {"gain(0)", "gain(0.4, offset=60)", "gain(-1, offset=255)", "add(-30)", "gaussian(31)",
        "box(31)", "box(127)", "bilateral(9, 40)",
        "convolve([1 1 1; 1 1 1; 1 1 1], divisor=18, offset=40)",
        "convolve([-1 -2 -1], divisor=4, offset=220)", "convolve([-1 -2 -1], divisor=4, abs=true)",
        "crop(15, 7, 201, 133) | flip(horizontal)", "resize(151, 67) | invert | gain(0.8)",
        "rotate(180) | resize(700, 500)"}) {
    // In more bits, such an offset would not bring a negative picture back above black.
    const bool has_8_bit_offset =
        std::string_view(chain).find("offset=2") != std::string_view::npos;
    compare_formats(chain, colour_scene(), 5, true, !has_8_bit_offset);
  }
  for (const char* chain : {"blur(border=blank)", "resize(416, 415, fit=letterbox, fill=114)",
                            "gray | convert(gray8)", "gray | gamma(0.5) | invert"}) {
    compare_formats(chain, gray_scene(), 4, true, true);
  }
}

} // namespace rowflow::test
