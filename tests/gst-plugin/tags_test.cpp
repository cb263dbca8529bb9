// The caps of any chain's result tell other programs how to show it.

#include "rig.hpp"
#include "support/catch.hpp"
#include "support/random_chain.hpp"
#include "viewers.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rowflow::test {
namespace {

/// The mean error in levels of 8-bit RGB. videoconvert's own rounding takes up to 1.7 of it. A
/// wrong range or matrix is beyond it, as a case below shows.
constexpr double kMostMeanError = 2.5;
/// Each program interpolates subsampled chroma in its own way, so such results are compared by the
/// means of squares of this side. chroma_site_test.cpp checks where their chroma lies.
constexpr int kSquareSide = 8;

struct Source {
  Format format;
  int height;
  std::string colorimetry; ///< Empty for GStreamer's default.

  [[nodiscard]] ImageInfo info() const {
    const bool is_709 = colorimetry.empty() ? height > 576 : colorimetry[2] == '3';
    return {format, 96, height, is_709 ? ColorMatrix::bt709 : ColorMatrix::bt601,
            colorimetry.rfind("1:", 0) == 0 ? ColorRange::full : ColorRange::limited};
  }
  [[nodiscard]] std::string caps() const {
    return caps_text(info()) + (colorimetry.empty() ? "" : ",colorimetry=(string)" + colorimetry);
  }
};

/// Limited and full range, on both sides of 576 rows, with the usual matrix and with the other.
const std::vector<Source> kSources{
    {Format::nv12, 64, ""},        {Format::i420, 64, "1:4:0:0"},  {Format::yuy2, 64, "2:3:5:1"},
    {Format::nv12, 580, ""},       {Format::nv12, 580, "1:3:5:1"}, {Format::i420, 580, "2:4:5:4"},
    {Format::p010, 64, "2:3:5:1"}, {Format::nv24, 64, "1:3:5:1"},
};

/// Waves of strong colour, under a finer pattern of light and shade.
Picture scene(const ImageInfo& info, double phase) {
  Picture rgb = flat({Format::rgb, info.width, info.height}, 0);
  auto sample = rgb.planes[0].begin();
  for (int y = 0; y < info.height; ++y) {
    for (int x = 0; x < info.width; ++x) {
      const double shade = 30 * std::sin(x / 2.5 + phase) * std::sin(y / 3.5);
      const double hue = 0.7 * x / info.width + 0.7 * y / info.height;
      for (int channel = 0; channel < 3; ++channel) {
        *sample++ = std::lround(128 + shade + 95 * std::sin(hue + 2.1 * channel));
      }
    }
  }
  return expected("convert(" + std::string(to_string(info.format)) +
                      (info.matrix == ColorMatrix::bt709 ? ", matrix=bt709" : ", matrix=bt601") +
                      (info.range == ColorRange::full ? ", range=full)" : ", range=limited)"),
                  rgb);
}

/// The second frame's, so that `motion` has something to show.
TaggedFrame result_of(const std::string& chain, const Source& source,
                      const std::vector<Picture>& scenes) {
  Harness harness(Backend::cpu, chain);
  harness.send_caps(source.caps());
  harness.transform(to_buffer(scenes[0]));
  Ref<GstBuffer> output = harness.transform(to_buffer(scenes[1]));
  return {Ref<GstBuffer>(gst_buffer_copy_deep(output.get())), harness.output_caps()};
}

bool gives_a_picture(const std::string& text, const ImageInfo& input) {
  try {
    const Chain chain = Chain::parse(text);
    const ImageInfo result = chain.output_info(input);
    // Neither viewer heeds a limited range in RGB, which only `convert(range=limited)` gives.
    const bool is_limited_rgb = result.range == ColorRange::limited &&
                                result.format >= Format::rgb && result.format <= Format::rgba64;
    return chain.inputs().empty() && chain.outputs().empty() && !chain.has("custom") &&
           !chain.has("tensor") && !is_limited_rgb;
  } catch (const Error&) {
    return false; // It is for another format or a larger frame, or names a file.
  }
}

/// Each operator's example, each operator with seeded arguments, and seeded chains of them.
std::vector<std::string> chains_for(const ImageInfo& input, Random& random) {
  std::vector<std::string> chains;
  const auto add = [&](const std::string& chain) {
    if (gives_a_picture(chain, input)) {
      chains.push_back(chain);
    }
  };
  for (const OperatorInfo& op : all_operators()) {
    add(op.example);
    add("gray | " + op.example);
  }
  for (int i = 0; i < 60; ++i) {
    add(fit_pattern(random_pattern({1 + i % 4, {}, 9}, input.format, random), input, random));
  }
  for (const char* chain : {"blur | sobel | threshold(40)", "gray | equalize | convert(nv12)",
                            "autolevel | palette(inferno) | convert(i420)", "resize(48, 600)",
                            "resize(48, 32)", "crop(0, 0, 32, 32)", "sobel | resize(48, 600)"}) {
    chains.emplace_back(chain);
  }
  return chains;
}

double mean_error(const TaggedFrame& result, const Picture& shown, const TaggedFrame& converted) {
  const Picture ours = read_picture(converted.buffer.get(), converted.caps.get());
  REQUIRE(shown.planes[0].size() == ours.planes[0].size());
  GstVideoInfo video;
  REQUIRE(gst_video_info_from_caps(&video, result.caps.get()));
  const int side = video.finfo->w_sub[1] > 0 ? kSquareSide : 1;
  const int across = std::max(video.width / side, 1);
  const int down = std::max(video.height / side, 1);
  std::vector<double> errors(3 * across * down);
  for (int y = 0, i = 0; y < video.height; ++y) {
    for (int x = 0; x < video.width; ++x) {
      const int square = y * down / video.height * across + x * across / video.width;
      for (int channel = 0; channel < 3; ++channel, ++i) {
        errors[3 * square + channel] += shown.planes[0][i] - ours.planes[0][i];
      }
    }
  }
  const double sum =
      std::accumulate(errors.begin(), errors.end(), 0.0,
                      [](double so_far, double error) { return so_far + std::abs(error); });
  return sum / shown.planes[0].size();
}

using Viewer = std::vector<Picture> (*)(const std::vector<TaggedFrame>&);

void check_tags(Viewer show) {
  load_plugin();
  const std::size_t number = GENERATE(range(std::size_t{0}, kSources.size()));
  const Source& source = kSources[number];
  Random random(number + 1);
  const std::vector<Picture> scenes{scene(source.info(), 0), scene(source.info(), 0.4)};
  const std::vector<std::string> chains = chains_for(source.info(), random);
  REQUIRE(chains.size() > all_operators().size() + 40);

  std::vector<TaggedFrame> results;
  results.reserve(chains.size());
  for (const std::string& chain : chains) {
    CAPTURE(source.caps(), chain);
    results.push_back(result_of(chain, source, scenes));
  }
  const std::vector<Picture> shown = show(results);
  for (std::size_t i = 0; i < chains.size(); ++i) {
    const std::string caps = Ref<gchar>(gst_caps_to_string(results[i].caps.get())).get();
    CAPTURE(source.caps(), chains[i], caps);
    const TaggedFrame ours = result_of(chains[i] + " | convert(rgb)", source, scenes);
    CHECK(mean_error(results[i], shown[i], ours) <= kMostMeanError);
  }
}

} // namespace

TEST_CASE("videoconvert shows each chain's result as convert(rgb) does") {
  check_tags(shown_by_videoconvert);
}

TEST_CASE("ffmpeg, told only what the caps say, shows each chain's result as convert(rgb) does") {
  if (!has_ffmpeg()) {
    skip("ffmpeg is not installed");
    return;
  }
  check_tags(shown_by_ffmpeg);
}

TEST_CASE("A wrong range or matrix in the caps is beyond the tolerance") {
  load_plugin();
  const auto [chain, wrong] = GENERATE(table<std::string, std::string>({
      {"blur", "1:4:5:4"},
      {"blur", "2:3:5:1"},
      {"sobel", "bt601"},
      {"motion", "bt601"},
      {"gray", "1:4:0:0"},
  }));
  CAPTURE(chain, wrong);
  const Source& source = kSources[0];
  const std::vector<Picture> scenes{scene(source.info(), 0), scene(source.info(), 0.4)};
  std::vector<TaggedFrame> result;
  result.push_back(result_of(chain, source, scenes));
  result[0].caps.reset(gst_caps_copy(result[0].caps.get()));
  gst_caps_set_simple(result[0].caps.get(), "colorimetry", G_TYPE_STRING, wrong.c_str(), nullptr);
  const TaggedFrame ours = result_of(chain + " | convert(rgb)", source, scenes);
  CHECK(mean_error(result[0], shown_by_videoconvert(result)[0], ours) > kMostMeanError);
}

} // namespace rowflow::test
