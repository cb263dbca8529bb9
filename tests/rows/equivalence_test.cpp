// Streams against the reference's whole frames.

#include "graphs/jobs.hpp"
#include "rows/each_mode.hpp"
#include "rows/trial.hpp"
#include "support/random_chain.hpp"
#include "support/random_graph.hpp"
#include "support/resources.hpp"

#include <future>

namespace rowflow::test {
namespace {

const std::string kRegion = "region=[3 {top} 21 {rows}]";
const std::string kTaps = "histogram(16, " + kRegion + ") | measure(" + kRegion + ") | focus(" +
                          kRegion + ") | profile(columns, " + kRegion +
                          ") | profile(rows, name=rows, " + kRegion + ")";

struct Subject {
  std::string pattern;
  Format format;
  int width;
};

/// Side by side, because each may take NVRTC seconds.
void compile_ahead(const Device& device, const std::vector<Subject>& subjects) {
  std::vector<std::future<void>> compiles;
  compiles.reserve(subjects.size());
  for (const Subject& subject : subjects) {
    compiles.push_back(std::async(std::launch::async, [&] {
      const StreamedChain chain{subject.pattern, {subject.format, subject.width, 2}, 0, 2};
      const RowStream stream(device, Chain::parse(chain.text()), chain.frame);
    }));
  }
}

void compare(const Device& device, const RowStreamOptions& options,
             const std::vector<Subject>& subjects) {
  compile_ahead(device, subjects);
  Random random(1);
  for (const Subject& subject : subjects) {
    const std::string faults =
        stream_faults(device, options.mode, subject.pattern, subject.format, subject.width, random);
    INFO(faults);
    CHECK(faults.empty());
  }
}

} // namespace

IN_EVERY_MODE("streamed graphs equal whole frames") {
  std::vector<Subject> subjects{
      {kPaintedEdges, Format::nv12, 96},
      {"expr('v[1, -2] / 2 + x % 7')", Format::gray8, 77},
      {"m = box(19) | threshold(120); s = sobel | measure(" + kRegion + "); mask(m)", Format::i420,
       50},
      {"far = box(19) | box(17); expr('v - far + 128')", Format::gray8, 64}};
  Random random(2);
  for (int i = 0; i < (device.backend() == Backend::cuda ? 1 : 4); ++i) {
    const Format format = random.pick({Format::gray8, Format::nv12, Format::rgba, Format::yuy2});
    subjects.push_back({random_graph({3, true}, format, random), format, 35});
  }
  compare(device, options, subjects);
}

IN_EVERY_MODE("streamed points and windows equal whole frames") {
  compare(device, options,
          {{"add(155)", Format::gray8, 1920},
           {"blur | sobel | threshold(40)", Format::gray8, 2400},
           {"blur | sobel | threshold(40)", Format::gray8, 1},
           {"blur(border=reflect) | sharpen(border=blank)", Format::gray16, 301},
           {"median(5, border=reflect) | dilate", Format::gray8, 77},
           {"box(15) | invert", Format::rgba, 250},
           {"gaussian(9, border=reflect) | sobel", Format::grayf32, 64},
           {"convolve([1 2 3 4 5], divisor=15) | gray", Format::bgr, 333},
           {"crop(7, 0, 64, {height}) | blur", Format::gray8, 80},
           {"blur | crop(5, 0, 600, {height}) | flip(horizontal) | erode", Format::gray8, 700}});
}

IN_EVERY_MODE("streamed large windows equal whole frames") {
  compare(device, options,
          {{"bilateral(5, border=reflect) | erode(7, shape=disc)", Format::nv12, 70},
           {"median(9)", Format::gray8, 40},
           {"box(127, border=reflect)", Format::gray8, 50},
           {"dilate(33, border=blank)", Format::yuy2, 44}});
}

IN_EVERY_MODE("streamed inspection equals that of whole frames") {
  const std::string field = "flatfield('" + field_file("line.pgm", 1040, 1) + "', '" +
                            field_file("dark_line.pgm", 1040, 1) + "')";
  compare(device, options,
          {{field + " | median | sobel | threshold(60) | close | profile(columns, " + kRegion + ")",
            Format::gray8, 1040},
           {"blur | palette(viridis) | convert(nv12)", Format::gray16, 50}});
}

IN_EVERY_MODE("streamed chroma equals that of whole frames") {
  compare(device, options,
          {{"blur", Format::nv12, 1056},
           {"invert | flip(horizontal)", Format::i420, 75},
           {"box(7) | sobel", Format::yv12, 130},
           {"blur | crop(2, 0, 41, {height}) | flip(horizontal)", Format::uyvy, 60},
           {"sharpen", Format::y42b, 50},
           {"blur | convert(rgb) | blur", Format::nv12, 96},
           {"blur | convert(i420)", Format::rgb, 51},
           {"blur | convert(nv12) | blur | convert(yuy2) | erode", Format::gray8, 64},
           {"blur | convert(nv12)", Format::i420, 35},
           {"median | gray", Format::nv21, 48}});
}

IN_EVERY_MODE("streamed functions of chroma and of holes equal those of whole frames") {
  compare(device, options,
          {{"gaussian(7) | invert", Format::nv12, 1056},
           {"blur(border=blank) | box(9, border=reflect) | convert(rgb)", Format::i420, 75},
           {"box(7) | crop(3, 0, 41, {height}) | gain(0.8)", Format::yuy2, 60},
           {"gain(1.2) | gaussian(11) | convert(p010)", Format::i420_10le, 50},
           {"holes(255) | measure(" + kRegion + ") | histogram(" + kRegion + ") | median",
            Format::gray8, 40}});
}

IN_EVERY_MODE("streamed statistics equal those of whole frames") {
  compare(device, options,
          {{"histogram(region=[0 {top} 2400 {rows}])", Format::gray8, 2400},
           {"blur | " + kTaps + " | sobel", Format::gray8, 40},
           {kTaps + " | invert", Format::nv12, 33},
           {kTaps + " | flip(horizontal)", Format::rgb, 30},
           {"box(7) | " + kTaps, Format::grayf32, 25},
           {"histogram(4096, " + kRegion + ") | blur", Format::gray16, 24}});
}

IN_EVERY_MODE("streamed chains of several passes equal whole frames") {
  compare(device, options,
          {{"box(31) | box(9, border=reflect) | measure(" + kRegion + ")", Format::gray8, 600},
           {"close(7) | open(7) | median(5) | sobel", Format::nv12, 70}});
}

IN_EVERY_MODE("streamed rows that are wider than the grid equal whole frames") {
  // Narrow lanes and a wide halo, so that a row takes more blocks than a stream has.
  compare(device, options,
          {{"convolve([1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1], divisor=27) | "
            "measure(region=[0 {top} 12800 {rows}])",
            Format::grayf32, 12800}});
}

IN_EVERY_MODE("streamed random chains equal whole frames") {
  ChainRecipe recipe;
  recipe.operators = {"add",      "gain", "threshold",   "blur",    "emboss",  "outline",
                      "convolve", "box",  "gaussian",    "median",  "erode",   "close",
                      "sobel",    "gray", "invert",      "sharpen", "convert", "dilate",
                      "gamma",    "lut",  "color_matrix"};
  recipe.largest_window = 9;
  Random random(2);
  std::vector<Subject> subjects;
  for (const Format format : all_formats()) {
    recipe.stages = random.between(1, 5);
    subjects.push_back({random_pattern(recipe, format, random), format,
                        random.one_in(3) ? 64 : random.between(1, 150)});
  }
  compare(device, options, subjects);
}

IN_EVERY_MODE("several streams run at once") {
  const std::vector<Subject> subjects{{"add(155)", Format::gray8, 1920},
                                      {"blur | sobel | threshold(40)", Format::gray8, 2400},
                                      {"blur", Format::nv12, 1056},
                                      {"blur | " + kTaps + " | sobel", Format::gray8, 40}};
  std::vector<std::future<std::string>> runs;
  for (std::size_t i = 0; i < 6; ++i) {
    runs.push_back(std::async(std::launch::async, [&, i] {
      const Subject& subject = subjects[i % subjects.size()];
      Random random(i);
      return stream_faults(device, i == 5 ? StreamMode::strips : options.mode, subject.pattern,
                           subject.format, subject.width, random);
    }));
  }
  for (std::future<std::string>& run : runs) {
    CHECK(run.get() == kNoFault);
  }
}

TEST_CASE("cuda: streams stay inside their rings", "[gpu][sanitizer]") {
  if (const std::optional<Device> gpu = open_gpu()) {
    compare(*gpu, options_for(StreamMode::strips),
            {{"blur | " + kTaps + " | sobel", Format::gray8, 40},
             {"blur | convert(nv12)", Format::i420, 35}});
  }
}

} // namespace rowflow::test
