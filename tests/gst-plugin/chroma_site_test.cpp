// Chroma lies where the output's caps say.

#include "each_backend.hpp"
#include "rig.hpp"

#include <algorithm>
#include <cmath>

namespace rowflow::test {
namespace {

/// In pixels from the centre of the first, on either axis.
constexpr double kColorEdge = 13.25;

/// Gray, with V rising from 64 to 192 over the 8 pixels around the edge.
Picture color_edge(const ImageInfo& info, bool is_along_x) {
  Picture picture = flat(info, 128);
  const std::size_t row = row_bytes(info, 2);
  for (std::size_t i = 0; i < picture.planes[2].size(); ++i) {
    const std::size_t sample = is_along_x ? i % row : i / row;
    const double place = 2.0 * sample + (is_along_x ? info.siting.x : info.siting.y);
    picture.planes[2][i] = std::lround(128 + 16 * std::clamp(place - kColorEdge, -4.0, 4.0));
  }
  return picture;
}

/// Where V, or red, is half way, for a reader who goes by GStreamer's account of the caps.
double edge_in(const Picture& picture, bool is_along_x) {
  const GstVideoFormatInfo& format = *gst_video_format_get_info(video_format(picture.info.format));
  const int channel = GST_VIDEO_FORMAT_INFO_IS_RGB(&format) ? 0 : 2;
  const int plane = static_cast<int>(format.plane[channel]);
  const int step = 1 << (is_along_x ? format.w_sub : format.h_sub)[channel];
  const int count = (is_along_x ? picture.info.width : picture.info.height) / step;
  const auto sample = [&](int i) -> double {
    const std::size_t stride =
        is_along_x ? format.pixel_stride[channel] : row_bytes(picture.info, plane);
    return picture.planes[plane].at(format.poffset[channel] + i * stride);
  };
  double before_edge = 0;
  for (int i = 0; i < count; ++i) {
    before_edge += (sample(count - 1) - sample(i)) / (sample(count - 1) - sample(0));
  }
  const double site = step == 1 ? 0 : is_along_x ? picture.info.siting.x : picture.info.siting.y;
  return site + step * (before_edge - 0.5);
}

/// A chain, and what it does to a place along x and along y.
struct Movement {
  std::string chain;
  int scale = 1;
  bool flips_x = false;
  bool flips_y = false;
  bool transposes = false;
};

std::string site_of(const Harness& harness) {
  return text_in(gst_caps_get_structure(harness.output_caps().get(), 0), "chroma-site");
}

} // namespace

BACKEND_CASE("A colour edge lands within half a pixel of where the output's chroma-site says") {
  // Enlarged, the second passes the 576 rows at which GStreamer's default changes.
  const int height = GENERATE(32, 160, 600);
  const std::string enlarge = "resize(128, " + std::to_string(4 * height) + ")";
  const Movement movements[] = {
      {enlarge, 4},
      {"flip(horizontal)", 1, true},
      {"flip(vertical)", 1, false, true},
      {"transpose", 1, false, false, true},
      {"convert(rgb)"},
      {"convert(y444)"},
      {"convert(yuy2)"},
      {"convert(rgb) | convert(nv12)"},
      {"rotate(180) | " + enlarge + " | convert(nv12)", 4, true, true},
      {enlarge + " | flip(horizontal) | convert(rgb)", 4, true},
  };
  const auto [stated, siting] = GENERATE_COPY(table<std::string, ChromaSiting>({
      {"", {height > 576 ? 0 : 0.5F, 0.5F}},
      {",chroma-site=jpeg", {0.5F, 0.5F}},
      {",chroma-site=mpeg2", {0, 0.5F}},
      {",chroma-site=dv,colorimetry=bt709", {0, 0}},
  }));
  ImageInfo info{Format::i420, 32, height};
  info.siting = siting;
  for (const Movement& movement : movements) {
    for (const std::string wanted :
         {"", ",chroma-site=jpeg", ",chroma-site=mpeg2", ",chroma-site=dv"}) {
      Harness harness(backend, movement.chain);
      gst_harness_set_sink_caps_str(harness.get(), ("video/x-raw" + wanted).c_str());
      harness.send_caps(caps_text(info) + stated);
      for (const bool is_along_x : {true, false}) {
        const Picture result = harness.filter(color_edge(info, is_along_x));
        const bool flips = is_along_x ? movement.flips_x : movement.flips_y;
        const double moved = flips ? (is_along_x ? 32 : height) - 1 - kColorEdge : kColorEdge;
        const double right = (moved + 0.5) * movement.scale - 0.5;
        const double found = edge_in(result, is_along_x != movement.transposes);
        CAPTURE(height, stated, movement.chain, wanted, is_along_x, site_of(harness), right, found);
        // Rounding 16 enlarged samples by half a level can move the measure by an eighth.
        CHECK(std::abs(found - right) <= 0.5 + 0.125);
      }
    }
  }
}

TEST_CASE("The output states its chroma-site unless GStreamer would assume the same") {
  const auto [height, stated, chain, site] =
      GENERATE(table<int, std::string, std::string, std::string>({
          {48, "", "blur", ""},
          {720, "", "blur", ""},
          {720, "", "crop(0, 0, 64, 48)", "mpeg2"},
          {720, "", "flip(horizontal)", "jpeg"},
          {720, ",colorimetry=bt709", "blur", "mpeg2"},
          {720, ",colorimetry=bt709", "histogram", ""},
          {48, ",chroma-site=mpeg2", "flip(vertical)", "mpeg2"},
          {48, ",chroma-site=mpeg2", "gray", ""},
      }));
  CAPTURE(height, stated, chain);
  Harness harness(Backend::reference, chain);
  harness.send_caps(caps_text({Format::nv12, 64, height}) + stated);
  CHECK(site_of(harness) == site);
}

TEST_CASE(
    "A downstream that insists on a chroma-site half a pixel away gets the chain's own bytes") {
  const std::string chain = GENERATE("blur", "histogram", "flip(horizontal)");
  const Run run = Pipeline("videotestsrc num-buffers=2 ! " + caps_text({Format::nv12, 64, 48}) +
                           ",chroma-site=jpeg ! " + element_text(Backend::reference, chain) +
                           " ! video/x-raw,chroma-site=mpeg2 ! fakesink")
                      .run();
  check_frames(run, chain, 2);
  CHECK(text_in(run.stats.get(), "chain") == chain);
}

} // namespace rowflow::test
