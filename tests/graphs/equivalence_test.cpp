// The cuda and cpu back ends against the reference, on graphs and expressions.

#include "common/text.hpp"
#include "graphs/jobs.hpp"
#include "support/comparison_case.hpp"
#include "support/random_graph.hpp"

namespace rowflow::test {
namespace {

const Sweep kUsualFrames{{{33, 17}, {1, 1}, {2, 9}, {16, 3}, {64, 70}, {531, 12}, {1040, 6}}};
/// With no aligned kernel, so that more graphs take the same time to compile.
const Sweep kOddFrames{{{33, 17}, {1, 1}, {3, 2}, {7, 41}, {531, 12}}};
const Sweep kExactFrames{{{1, 1}, {2, 2}, {1, 9}, {33, 17}, {48, 40}}, {Memory::device}, true};

void compare_random_graphs(const Devices& devices, std::initializer_list<Format> formats,
                           std::uint32_t seed, const Sweep& sweep) {
  Random random(seed);
  // A GPU's time goes on compiling.
  const int rounds = devices.front().get().backend() == Backend::cuda ? 1 : 6;
  Chains chains;
  for (int round = 0; round < rounds; ++round) {
    for (const Format format : formats) {
      chains.emplace_back(format, random_graph({random.between(2, 5)}, format, random));
    }
  }
  compare(devices, chains, sweep);
}

void compare_random_formulas(const Devices& devices, std::initializer_list<Format> formats,
                             std::uint32_t seed) {
  Random random(seed);
  Chains chains;
  for (const Format format : formats) {
    const int radius = random.pick({0, 1, 2});
    const FormulaRecipe recipe{{"v"}, 4, radius, random.one_in(4)};
    chains.emplace_back(format, detail::concat("expr(", random_formula(recipe, random), ')'));
  }
  compare(devices, chains, kOddFrames);
}

constexpr Format kGray = Format::gray8;

} // namespace

COMPARISON_CASE("the graphs of the benchmark") {
  compare(devices,
          {{kGray, kUnsharpMask},
           {kGray, kTopHat},
           {Format::rgb, kPaintedEdges},
           {Format::rgb, kExcessGreen},
           {Format::nv12, kHsvRange}},
          kUsualFrames);
}

COMPARISON_CASE("histograms and edge maps beside a branch that reaches further") {
  compare(devices,
          {{Format::i420_10le, "unsharp | box(5) | clahe"},
           {kGray, "far = box(9); near = clahe; expr('near - far + 128')"},
           {kGray, "far = box(11); near = canny(40, 90); expr('near - far + 128')"}},
          kUsualFrames);
}

COMPARISON_CASE("branches of unequal lag") {
  compare(devices,
          {{kGray, "a = blur; b = gaussian(5) | sobel; c = median; expr('a - b + c - v + 100')"},
           {kGray, "far = box(21, border=reflect); expr('v - far + 128') | blur"},
           {Format::bgra, "e = gray | gaussian(7) | sobel; expr('where(e > 40, v.alpha, v)')"},
           {Format::gray16, "f = blur | focus; g = erode; f | expr('v - g') | measure"}},
          kUsualFrames);
}

COMPARISON_CASE("flips and crops in one branch") {
  compare(devices,
          {{kGray, "f = flip(horizontal); absdiff(f)"},
           {Format::nv12, "f = flip(vertical) | blur; blend(f, 0.25) | flip(horizontal)"},
           {Format::rgb,
            "a = blur; f = a | flip(horizontal); a | expr('v - f[1, -1] + 99') | flip(vertical)"},
           {Format::yuy2, "a = gaussian(5); expr('a - v[-2, 1] + 128') | flip(horizontal)"}},
          kUsualFrames);
  compare(devices,
          {{kGray, "a = crop(3, 2, 32, 9); b = crop(16, 0, 32, 9) | blur; a | absdiff(b)"},
           {Format::nv12, "s = blur; absdiff(s) | crop(16, 4, 16, 8) | dilate"}},
          {{{48, 12}, {51, 15}}});
}

COMPARISON_CASE("branches after a resize, a remap or canny") {
  compare(
      devices,
      {{Format::nv12, "s = gray | resize(48, 20); a = s | blur; b = s | sobel; a | expr('v + b')"},
       {Format::rgb,
        "e = gray | canny(40, 90); expr('where(e, 255, v.r)', 'v.g', 'where(e, 0, v.b)')"},
       {Format::rgb, "ramp = resize(32, 40) | expr('4 * y'); b = resize(32, 40, fit=letterbox); "
                     "b | expr('v + ramp') | tensor"},
       {kGray, "t = transpose | blur | transpose; q = equalize; t | blend(q) | absdiff(in)"}},
      kOddFrames);
}

COMPARISON_CASE("masks and blends of chroma") {
  compare(devices,
          {{Format::nv12, "m = gray | threshold(100); mask(m)"},
           {Format::i420, "m = blur | threshold(100); i = invert; gain(1.2) | blend(i, m)"},
           {Format::uyvy, "z = zone([1 1; 400 2; 9 60]); mask(z, invert=true)"},
           {Format::p010, "expr('where(v.hue < 60, v, black)')"},
           {Format::i420_10le, "i = invert; blend(i, 0.3)"}},
          kUsualFrames);
}

COMPARISON_CASE("neighbours in registers and in tiles") {
  compare(
      devices,
      {{kGray, "expr('v[7, 0] - v[-7, 0] + 128', border=reflect)"},
       {kGray, "expr('(v[-1, -1] + v[2, 1] + v[0, 1]) / 3', border=blank)"},
       {Format::rgba, "expr('v[3, -7] / 2 + v[-6, 5].g / 4 + v[0, 2].alpha / 4', border=reflect)"},
       {Format::grayf32, "d = dilate; expr('v[1, 1] - d[-3, 2] + x / 99')"}},
      kUsualFrames);
}

COMPARISON_CASE("expressions that remember") {
  compare(devices,
          {{Format::nv12, kBackground},
           {Format::nv12, "denoise(0.7, 90) | measure"},
           {Format::rgb, "expr('max(last * 0.9, v)') | blur"},
           {Format::grayf32, "expr('last + 1 / v')"}},
          kUsualFrames);
}

COMPARISON_CASE("fields of statistics") {
  compare(devices,
          {{kGray, "s = measure; expr('(v - s.mean) / s.stddev * 40 + 128')"},
           {Format::rgb,
            "s = measure; f = gray | focus; expr('v * s.max.g / s.max + sqrt(f.focus) / 50')"},
           {Format::gray16, "s = holes | measure; expr('v - s.min + s.nonzero + s.sum / 1e6')"}},
          kOddFrames);
}

COMPARISON_CASE("whole numbers in narrow lanes") {
  compare(
      devices,
      {{kGray, "expr('where(v < p, 1, 0) + where(v <= p, 2, 0) + where(p < v, 4, 0) + "
               "where(p <= v, 8, 0) + 16 * (v > big) + 32 * (-v * 8 > -big)', p=99.5, big=3000.5)"},
       {kGray, "expr('1 / ((v - v[1, 0]) * -2) + 7')"},
       {kGray, "expr('min(v * -1, 0) * -1 - (v - v) * -5')"},
       {Format::rgb, "expr('v.hue', 'v.sat', 'v.val')"},
       {Format::rgb48, "expr('v.hue', 'v.sat', 'v.val')"}},
      kOddFrames);
}

COMPARISON_CASE("quotients are rounded as a CPU rounds them") {
  // The floats show every bit.
  compare(
      devices,
      {{Format::rgb48,
        "c = copy; expr('(c.r * 251 - c.g * 7) / (c.b * 13 - c.g)', format=grayf32)"},
       {Format::rgb, "c = copy; expr('(c.r - c.g) / (c.b - c.g) + c.r / 0.7', format=grayf32)"}},
      {{{1, 1}, {999, 400}}});
}

COMPARISON_CASE("graphs of interlaced frames") {
  Sweep fields{{{33, 17}, {16, 8}, {5, 2}}};
  fields.tags.fields = FieldOrder::top_first;
  compare(devices, {{Format::nv12, "m = gray | threshold(100); mask(m) | expr('v[0, 1]')"}},
          fields);
}

COMPARISON_CASE("random expressions of bytes") {
  compare_random_formulas(devices, {kGray, kGray, kGray, kGray, kGray, kGray}, 1);
}

COMPARISON_CASE("random expressions of colours") {
  compare_random_formulas(devices, {Format::rgb, Format::bgra, Format::nv12, Format::yuy2}, 2);
}

COMPARISON_CASE("random expressions of wide samples") {
  compare_random_formulas(
      devices, {Format::gray16, Format::grayf32, Format::grayf32, Format::rgb48, Format::p010}, 3);
}

COMPARISON_CASE("random graphs of gray") {
  compare_random_graphs(devices, {kGray, kGray, kGray}, 1, kUsualFrames);
}

COMPARISON_CASE("random graphs of wide gray") {
  compare_random_graphs(devices, {Format::gray16, Format::grayf32, Format::grayf32}, 2, kOddFrames);
}

COMPARISON_CASE("random graphs of RGB") {
  compare_random_graphs(devices, {Format::rgb, Format::bgra, Format::rgba64}, 3, kOddFrames);
}

COMPARISON_CASE("random graphs of 4:2:0") {
  compare_random_graphs(devices, {Format::nv12, Format::i420, Format::p010}, 4, kOddFrames);
}

COMPARISON_CASE("random graphs of 4:2:2 and 4:4:4") {
  compare_random_graphs(devices, {Format::yuy2, Format::nv16, Format::y444}, 5, kOddFrames);
}

TAGGED_COMPARISON_CASE("graphs inside exact buffers", "[sanitizer]") {
  compare(devices,
          {{Format::rgba, "f = flip(horizontal) | gray | box(11); expr('v[2, -3] - f + v.alpha')"},
           {Format::i420,
            "s = measure; f = flip(vertical); blend(f) | expr('mix(last, v, 0.5) - s.min')"}},
          kExactFrames);
}

TAGGED_COMPARISON_CASE("random graphs inside exact buffers", "[sanitizer]") {
  compare_random_graphs(devices, {kGray, Format::nv12}, 6, kExactFrames);
}

} // namespace rowflow::test
