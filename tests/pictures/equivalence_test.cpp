// What keeps a picture the same in every format, on the cuda and cpu back ends.

#include "pictures/jobs.hpp"

namespace rowflow::test {
namespace {

Sweep mixed_frames() {
  return {{{33, 17}, {1, 1}, {2, 2}, {1, 9}, {64, 38}, {301, 45}, {544, 90}, {1031, 7}}};
}

} // namespace

COMPARISON_CASE("functions of chroma") { compare(devices, on_chroma(), mixed_frames()); }

COMPARISON_CASE("10-bit YUV") { compare(devices, on_deep_yuv(), mixed_frames()); }

COMPARISON_CASE("packed samples") {
  compare(devices, on_packed_samples(), {{{33, 17}, {3, 1}, {64, 38}, {301, 45}, {544, 90}}});
}

COMPARISON_CASE("holes") { compare(devices, on_holes(), mixed_frames()); }

COMPARISON_CASE("interlaced frames") {
  Sweep sweep = mixed_frames();
  sweep.tags.fields = FieldOrder::top_first;
  compare(devices, on_fields(), sweep);
}

COMPARISON_CASE("chroma that is not centred, and odd crops and letterboxes") {
  Sweep sweep{{{33, 17}, {4, 4}, {64, 38}, {301, 45}, {544, 90}}};
  sweep.tags.siting = {0, 0};
  compare(devices,
          {{Format::nv12, "resize(700, 121)"},
           {Format::i420, "resize(416, 151, fit=letterbox, method=nearest)"},
           {Format::yuy2, "resize(15, 7, method=area)"},
           {Format::p010, "flip(horizontal) | resize(640, 100)"},
           {Format::nv12, "resize(45, 26, method=area) | crop(11, 3, 22, 22) | tensor"},
           {Format::uyvy, "crop(1, 1, 3, 3) | flip(horizontal)"},
           {Format::i420, "crop(3, 0, 1, 4)"},
           {Format::nv12, with_file("undistort", "camera.yaml")}},
          sweep);
}

COMPARISON_CASE("gray and RGB of limited range, or with unused bits") {
  const Chains chains{{Format::gray16, "gain(1.5) | gamma(2) | box(5, border=blank) | invert"},
                      {Format::rgb48, "white_balance(auto) | sharpen | convert(rgb)"},
                      {Format::gray16, "flatfield('?flat.pgm', '?dark_line.pgm') | equalize"}};
  Sweep sweep = mixed_frames();
  sweep.tags.bits = 10;
  compare(devices, chains, sweep);
  sweep.tags = {};
  sweep.tags.range = ColorRange::limited;
  compare(devices, chains, sweep);
}

} // namespace rowflow::test
