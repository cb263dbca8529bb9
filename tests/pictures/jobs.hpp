#pragma once

#include "camera/jobs.hpp"
#include "support/comparison_case.hpp"

// Chains that reach the code for chroma, deep YUV, packed samples, holes and fields.

namespace rowflow::test {

inline Chains on_chroma() {
  return {
      {Format::nv12, "gain(1.3, offset=-9) | invert"},
      {Format::i420, "invert | blur | convert(rgba)"},
      {Format::yuy2, "gain(0.6) | sharpen | invert | flip(horizontal)"},
      {Format::uyvy, "invert | convert(nv12)"},
      {Format::nv12, "gaussian(7) | gain(1.1) | crop(?)"},
      {Format::yv12, "box(31, border=reflect) | flip(vertical)"},
      {Format::nv21, "blur(border=blank) | histogram"},
      {Format::y444, "median | blur | convert(rgb)"},
      {Format::nv24, "median(5) | convolve([1 2 0; 0 3 1; 1 0 4], divisor=9) | flip(horizontal)"},
      {Format::nv16, "gaussian(13, border=blank)"},
      {Format::yuy2, "box(9)"},
      {Format::nv12, "resize(96, 40) | gaussian(9)"}};
}

inline Chains on_deep_yuv() {
  return {{Format::p010, "gain(1.3) | gaussian(7)"},
          {Format::p010, "convert(rgb)"},
          {Format::p010, "resize(144, 60, fit=letterbox) | tensor"},
          {Format::p010, "clahe(tiles=2) | sobel"},
          {Format::i420_10le, "sharpen | invert | convert(nv12)"},
          {Format::i420_10le, "autolevel | convert(p010, range=full)"},
          {Format::i420_10le, "otsu | rotate(90)"},
          {Format::i420_10le, with_file("undistort", "fisheye.yaml") + " | gray"},
          {Format::rgb, "convert(i420_10le, range=full)"},
          {Format::yuy2, "convert(p010)"}};
}

inline Chains on_packed_samples() {
  return {{Format::gray16, "unpack(mipi10) | debayer(rggb) | convert(rgb)"},
          {Format::gray16, "unpack(mipi10) | debayer(gbrg)"},
          {Format::gray16, "unpack(mipi12) | gain(2) | flip(horizontal)"},
          {Format::gray16, "unpack(lsb10) | blur | measure"},
          {Format::gray16, "unpack(lsb12) | debayer(bggr, method=malvar)"},
          {Format::gray16, "unpack(gige10) | convert(gray8)"},
          {Format::gray16, "unpack(gige12)"}};
}

inline Chains on_holes() {
  const std::string statistics =
      " | measure | histogram(7) | profile(rows) | profile(columns, name=c)";
  return {{Format::gray8, "holes" + statistics + " | median"},
          {Format::gray16, "holes(65535)" + statistics + " | median(5, border=reflect)"},
          {Format::grayf32, "holes(1)" + statistics + " | median"},
          {Format::gray16, "holes | resize(40, 13) | autolevel | palette(inferno)"},
          {Format::gray8, "holes(255) | resize(300, 70, fit=letterbox) | clahe"},
          {Format::grayf32, "holes | resize(21, 9, method=area)"},
          {Format::gray16, "holes | " + with_file("remap", "map.npy") + " | equalize"},
          {Format::gray8, "holes | invert | " + with_file("undistort", "camera.yaml") + " | otsu"}};
}

inline Chains on_fields() {
  return {{Format::nv12, "blur | sobel | threshold(40)"},
          {Format::i420, "gaussian(9, border=reflect) | convert(rgb)"},
          {Format::yuy2, "resize(64, 33) | convert(nv12)"},
          {Format::nv12, "resize(20, 6, method=area) | rotate(180)"},
          {Format::rgba, "median | flip(vertical) | crop(?)"},
          {Format::p010, "resize(80, 81, fit=letterbox) | pixelate(6, [?; ?])"},
          {Format::grayf32, "resize(31, 90, method=nearest) | pixelate(3, [?])"}};
}

} // namespace rowflow::test
