// The adaptive and inspection operators on the cuda and cpu back ends, against the reference.

#include "adaptive/jobs.hpp"
#include "support/comparison_case.hpp"

namespace rowflow::test {
namespace {

Sweep usual_frames() {
  return {{{33, 17}, {1, 1}, {2, 2}, {1, 9}, {16, 3}, {64, 40}, {301, 75}, {544, 96}, {1031, 7}}};
}

Chains among_other_stages() {
  return {{Format::rgb, "gray | gaussian(5) | canny(20, 60) | dilate | measure"},
          {Format::nv12, "crop(?) | convert(rgb) | gray | canny(90, 300) | flip(horizontal)"},
          {Format::yuy2, "flip(vertical) | box(9) | clahe(tiles=3) | crop(?)"},
          {Format::gray16, "autolevel | blur | convert(gray16)"},
          {Format::i420, "equalize | flip(horizontal) | crop(?) | otsu | convert(rgba)"},
          {Format::gray8, "motion | box(7, border=blank) | crop(?) | palette(jet) | blur"},
          {Format::rgb, "convert(nv12) | pixelate(5, [?; ?]) | sobel"},
          {Format::bgra, "resize(48, 40, fit=letterbox) | flatfield('?flat.pgm') | tensor"}};
}

/// A faint line that winds through the frame, with one bright pixel at its end.
Image winding_line(const ImageInfo& info) {
  Samples samples(std::size_t{1} * info.width * info.height);
  const auto paint = [&](int left, int top, int right, int bottom, double level) {
    for (int y = top; y < bottom; ++y) {
      std::fill_n(&samples[y * info.width + left], right - left, level);
    }
  };
  int y = 4;
  for (bool turns_right = true; y + 20 < info.height; y += 12, turns_right = !turns_right) {
    paint(4, y, info.width - 4, y + 6, 20);
    paint(turns_right ? info.width - 10 : 4, y, turns_right ? info.width - 4 : 10, y + 18, 20);
  }
  paint(4, y, info.width - 4, y + 6, 20);
  paint(info.width / 2, y, info.width / 2 + 4, y + 3, 45);
  return make_image(info, samples);
}

} // namespace

COMPARISON_CASE("curves of a frame's counts") {
  for (const char* chain : {"equalize", "otsu", "autolevel(3.5, 90, smoothing=0.7)"}) {
    compare(devices, on_formats(chain, {Format::gray8, Format::gray16, Format::uyvy}),
            usual_frames());
  }
}

COMPARISON_CASE("tiles") {
  compare(devices,
          {{Format::gray8, "clahe"},
           {Format::nv21, "clahe(0, tiles=1)"},
           {Format::yuy2, "clahe(40, tiles=64)"},
           {Format::gray16, "clahe(300, tiles=3)"}},
          usual_frames());
}

COMPARISON_CASE("edges") {
  compare(devices,
          on_formats("canny(100, 900)", {Format::gray8, Format::nv12, Format::yuy2, Format::y444}),
          usual_frames());
  compare(devices, {{Format::gray8, "canny(0, 1100)"}, {Format::gray8, "blur | canny(4, 400)"}},
          {{{1920, 1080}, {818, 451}, {kMaxSide, 3}, {3, kMaxSide}}});
}

COMPARISON_CASE("an edge that winds through every tile") {
  const Image line = winding_line({Format::gray8, 700, 300});
  const Samples expected = samples_of(run_reference("canny(40, 140)", line));
  REQUIRE(std::count(expected.begin(), expected.end(), 255) > 20 * 2 * 680);
  for (const Device& device : devices) {
    CHECK(Frames(device, "canny(40, 140)", line.info()).next(line) == expected);
  }
}

COMPARISON_CASE("motion") {
  compare(devices,
          on_formats("motion(0.3)",
                     {Format::gray8, Format::gray16, Format::grayf32, Format::i420, Format::uyvy}),
          usual_frames());
}

COMPARISON_CASE("flat fields") {
  compare(devices,
          {{Format::gray8, "flatfield('?flat.pgm', '?dark.png')"},
           {Format::gray8, "flatfield('?flat.pgm')"},
           {Format::yuy2, "flatfield('?line.pgm')"},
           {Format::gray16, "flatfield('?colour.png', '?dark_line.pgm')"},
           {Format::grayf32, "flatfield('?line.pgm', '?dark_line.pgm')"},
           {Format::bgra, "flatfield('?colour.png', '?dark.png')"},
           {Format::rgb48, "flatfield('?line.pgm')"}},
          usual_frames());
}

COMPARISON_CASE("palettes") {
  compare(devices,
          on_formats("palette(turbo)", {Format::gray8, Format::gray16, Format::nv12, Format::yuy2}),
          usual_frames());
}

COMPARISON_CASE("blocks") {
  for (const char* chain :
       {"pixelate(2)", "pixelate(7, [?; ?; ?])", "pixelate(100, [?; -5 -5 9 9])"}) {
    compare(devices,
            on_formats(chain, {Format::gray8, Format::grayf32, Format::nv21, Format::i420,
                               Format::yuy2, Format::bgr, Format::rgba64}),
            usual_frames());
  }
}

COMPARISON_CASE("adaptive operators among other stages") {
  compare(devices, among_other_stages(), usual_frames());
}

COMPARISON_CASE("adaptive jobs") {
  compare(devices,
          {{Format::gray16, kThermalJob},
           {Format::nv12, kExposureJob},
           {Format::nv12, kMotionJob},
           {Format::nv12, kPrivacyJob},
           {Format::gray8, kInspectionJob}},
          {{{1280, 720}, {818, 451}}});
}

TAGGED_COMPARISON_CASE("adaptive operators inside exact buffers", "[sanitizer]") {
  compare(devices, among_other_stages(),
          {{{1, 1}, {33, 17}, {48, 5}, {523, 9}}, {Memory::device}, true});
}

} // namespace rowflow::test
