// The cuda and cpu back ends against the reference, on each way that a window can be run.

#include "support/comparison_case.hpp"
#include "windows/masks.hpp"

namespace rowflow::test {
namespace {

const Sweep kUsualFrames{{{33, 17}, {1, 1}, {2, 9}, {16, 3}, {64, 150}, {496, 36}, {531, 12}}};
const Sweep kWideFrames{{{33, 17}, {1, 1}, {2, 9}, {64, 150}, {496, 140}, {531, 131}}};
const Sweep kExactFrames{{{1, 1}, {2, 2}, {1, 9}, {33, 17}, {48, 40}}, {Memory::device}, true};

} // namespace

COMPARISON_CASE("medians") {
  compare(devices,
          {{Format::gray8, "median"},
           {Format::gray8, "median(5, border=reflect)"},
           {Format::rgb, "median(5, border=blank)"},
           {Format::gray16, "median(border=reflect) | median(5)"},
           {Format::grayf32, "median(5) | median"}},
          kUsualFrames);
}

COMPARISON_CASE("morphology") {
  compare(devices,
          {{Format::gray8, "open | dilate(5, border=reflect)"},
           {Format::nv12, "erode(31, border=reflect)"},
           {Format::bgra, "close(7, border=blank)"},
           {Format::rgb48, "erode | dilate(13)"},
           {Format::grayf32, "open(9) | erode(1)"}},
          kUsualFrames);
}

COMPARISON_CASE("large medians") {
  compare(devices,
          {{Format::gray8, "median(9) | holes(255) | median(7, border=reflect)"},
           {Format::y42b, "median(15, border=reflect)"},
           {Format::yuy2, "median(7)"},
           {Format::bgra, "median(11, border=blank)"}},
          kUsualFrames);
}

COMPARISON_CASE("crosses and discs") {
  compare(devices,
          {{Format::gray8, "open(3, shape=cross) | erode(31, reflect, disc)"},
           {Format::rgb, "dilate(5, shape=disc) | erode(9, blank, cross)"},
           {Format::gray16, "dilate(31, shape=cross)"},
           {Format::grayf32, "erode(11, reflect, disc)"}},
          kUsualFrames);
}

COMPARISON_CASE("wide boxes") {
  compare(devices,
          {{Format::nv12, "box(127, border=reflect)"},
           {Format::yuy2, "box(35)"},
           {Format::rgba64, "box(127)"},
           {Format::grayf32, "box(65, border=blank)"}},
          kWideFrames);
}

COMPARISON_CASE("wide squares") {
  compare(devices,
          {{Format::uyvy, "erode(33, border=blank)"},
           {Format::p010, "dilate(127, border=blank)"},
           {Format::rgb, "dilate(101, border=reflect)"},
           {Format::grayf32, "erode(127)"}},
          kWideFrames);
}

COMPARISON_CASE("bilateral filters of bytes") {
  compare(devices,
          {{Format::nv12, "bilateral(7)"},
           {Format::gray8, "bilateral(15, 400, 9, reflect) | bilateral(3, 0.1)"},
           {Format::bgra, "bilateral(5, 90, border=blank)"},
           {Format::yuy2, "bilateral(9, 60, 2, reflect)"}},
          kUsualFrames);
}

COMPARISON_CASE("bilateral filters of wider samples") {
  compare(devices,
          {{Format::gray16, "bilateral(7, 9000) | rotate(180)"},
           {Format::rgb48, "bilateral(5, 40000, border=reflect)"},
           {Format::p010, "bilateral(5, border=blank)"},
           {Format::grayf32, "bilateral(9, 0.3, 2)"}},
          kUsualFrames);
}

COMPARISON_CASE("large windows on a branch") {
  compare(devices,
          {{Format::nv12, "adaptive_threshold(51)"},
           {Format::gray8, "a = bilateral(5); median(7) | absdiff(a) | tophat(7, disc)"}},
          kUsualFrames);
}

COMPARISON_CASE("gaussians") {
  compare(devices,
          {{Format::gray8, "gaussian(5) | gaussian(9, border=reflect)"},
           {Format::gray8, "gaussian(31, border=reflect) | gaussian(3, 0.7)"},
           {Format::rgb, "gaussian(11, border=blank)"},
           {Format::gray16, "gaussian(5, 1.3) | gaussian(21, border=reflect)"},
           {Format::grayf32, "gaussian(15) | gaussian(5)"}},
          kUsualFrames);
}

COMPARISON_CASE("abs and offset in each kind of lane") {
  const std::string edges = "convolve([1 0 -1; 2 0 -2; 1 0 -1], ";
  compare(
      devices,
      {{Format::gray8, edges + "abs=true, offset=-9) | convolve([1 -2 0 2 -1], offset=128)"},
       {Format::gray8, edges + "divisor=-4, offset=99) | convolve([1; 3; 2], 6, offset=7)"},
       {Format::yuy2, "convolve([-3], 2, offset=300) | convolve([9000 -1 -8000], 999, abs=true)"},
       {Format::gray16, "convolve([1000000 3 -900000; 1 2 3; 7 0 -50], 400001, 500, abs=true)"},
       {Format::grayf32, edges + "divisor=3, offset=0.25, abs=true)"}},
      kUsualFrames);
}

COMPARISON_CASE("masks that are not separable") {
  compare(devices,
          {{Format::gray8, convolve({7, 7}) + " | " + convolve(dense_real(5, 5))},
           {Format::gray8, convolve(dense_real(31, 31), "border=reflect")},
           {Format::rgb, convolve(dense_real(9, 3), "border=blank") + " | flip(vertical)"},
           {Format::gray16, convolve(dense_real(3, 13)) + " | flip(horizontal)"},
           {Format::grayf32, convolve(dense_real(17, 11), "border=reflect")}},
          kUsualFrames);
}

COMPARISON_CASE("separable masks of any shape") {
  compare(devices,
          {{Format::gray8, convolve(dense_real(31, 1)) + " | " + convolve(dense_real(1, 9))},
           {Format::gray8, convolve({3, 7, true, false, true}) + " | flip(vertical)"},
           {Format::uyvy, convolve(separable_real(19, 5)) + " | flip(horizontal)"},
           {Format::rgba64, convolve(separable_real(5, 9), "border=reflect") + " | crop(?)"},
           {Format::grayf32, convolve(separable_real(7, 3)) + " | flip(horizontal)"}},
          kUsualFrames);
}

TAGGED_COMPARISON_CASE("inside exact buffers with ranks and large masks", "[sanitizer]") {
  compare(devices,
          {{Format::gray8, "median | box(9) | erode(7, border=reflect)"},
           {Format::rgb, convolve(dense_real(9, 7), "border=reflect")},
           {Format::gray8, "bilateral(5) | box(41) | median(7)"},
           {Format::gray16, "gaussian(11) | median(5)"}},
          kExactFrames);
}

} // namespace rowflow::test
