// The camera operators on the cuda and cpu back ends, against the reference.

#include "camera/jobs.hpp"
#include "support/comparison_case.hpp"

namespace rowflow::test {
namespace {

Sweep usual_frames() {
  return {{{33, 17}, {1, 1}, {2, 2}, {1, 9}, {16, 3}, {64, 38}, {301, 45}, {544, 90}, {1031, 7}}};
}

/// One of each kind of storage.
Chains on_each_storage(const std::string& chain) {
  return on_formats(chain, {Format::gray8, Format::gray16, Format::grayf32, Format::nv21,
                            Format::i420, Format::y444, Format::uyvy, Format::bgr, Format::bgra,
                            Format::rgb48, Format::rgba64});
}

Chains among_other_stages() {
  return {{Format::nv12, "resize(272, 45) | blur | sobel | histogram | threshold(40)"},
          {Format::yuy2, "resize(144, 60, fit=letterbox) | convert(rgba) | sharpen"},
          {Format::i420, "crop(?) | resize(40, 30, method=area) | flip(horizontal) | crop(?)"},
          {Format::rgb, with_file("remap", "map.npy") + " | box(7) | convert(nv12)"},
          {Format::yuy2, with_file("undistort", "fisheye.yaml") + " | convert(nv12)"},
          {Format::gray8, "crop(?) | flip(vertical) | debayer(gbrg) | blur | crop(?)"},
          {Format::gray16, "gain(1.2) | debayer(bggr, method=malvar) | gray | measure"}};
}

} // namespace

COMPARISON_CASE("linear resizes") {
  compare(devices, on_each_storage("resize(272, 45)"), usual_frames());
}

COMPARISON_CASE("linear resizes by even ratios") {
  for (const char* chain :
       {"resize(390, 12)", "resize(195, 6)", "resize(130, 12)", "resize(140, 4, fit=letterbox)"}) {
    compare(devices,
            on_formats(chain, {Format::gray8, Format::nv12, Format::i420, Format::uyvy, Format::rgb,
                               Format::bgra}),
            {{{780, 24}}});
  }
  // Either side of the narrowest rows for which the cpu back end takes means.
  compare(devices, on_formats("resize(129, 3)", {Format::gray8, Format::rgb}),
          {{{258, 6}}, {Memory::device}, true});
  compare(devices, on_formats("resize(128, 3)", {Format::gray8, Format::rgb}),
          {{{256, 6}}, {Memory::device}, true});
}

COMPARISON_CASE("linear resizes by odd ratios, and by one odd and one even") {
  for (const char* chain : {"resize(260, 8)", "resize(156, 24)", "resize(390, 8)",
                            "resize(260, 12)", "resize(260, 20, fit=letterbox)"}) {
    compare(devices, on_formats(chain, {Format::gray8, Format::gray16, Format::nv12, Format::rgb}),
            {{{780, 24}}});
  }
}

COMPARISON_CASE("nearest resizes") {
  compare(devices, on_each_storage("resize(161, 31, method=nearest)"), usual_frames());
}

COMPARISON_CASE("area resizes") {
  compare(devices, on_each_storage("resize(272, 45, method=area)"), usual_frames());
}

COMPARISON_CASE("letterboxes") {
  compare(devices, on_each_storage("resize(192, 51, fit=letterbox, fill=114)"), usual_frames());
}

COMPARISON_CASE("resizes to the extremes") {
  compare(devices,
          {{Format::nv12, "resize(1, 1, method=area)"},
           {Format::rgb, "resize(1, 1)"},
           {Format::yuy2, "resize(3, 200, method=area, fit=letterbox)"},
           {Format::y42b, "resize(2001, 3, method=nearest, fit=letterbox)"},
           {Format::gray8, "resize(544, 90, method=nearest)"},
           {Format::gray16, "resize(544, 45, method=area)"}},
          usual_frames());
}

COMPARISON_CASE("remaps") {
  compare(devices, on_each_storage(with_file("remap", "map.npy")), usual_frames());
}

COMPARISON_CASE("lenses and far maps") {
  compare(
      devices,
      on_formats(with_file("undistort", "camera.yaml"), {Format::nv12, Format::yuy2, Format::rgb}),
      usual_frames());
  compare(devices,
          on_formats(with_file("remap", "far.npy"), {Format::yv12, Format::gray16, Format::rgba}),
          {{{1, 1}, {33, 17}, {1536, 20}}});
  // Luma comes from far away, and chroma from half as far.
  compare(devices, on_formats(with_file("remap", "far.npy"), {Format::yuy2, Format::uyvy}),
          {{{1536, 20}}});
}

COMPARISON_CASE("gray as a gather reads") {
  compare(devices,
          {{Format::nv12, "gray | resize(192, 51, fit=letterbox, fill=114) | tensor"},
           {Format::uyvy, "gray | resize(272, 45) | blur | crop(?)"},
           {Format::rgb, "gray | resize(272, 45)"},
           {Format::bgra, "gray | resize(48, 20, method=area) | convert(rgba)"},
           {Format::rgb48, "gray | resize(161, 31, method=nearest)"},
           {Format::bgr, "gray | " + with_file("remap", "map.npy")}},
          usual_frames());
}

COMPARISON_CASE("mosaics") {
  for (const char* method : {"bilinear", "malvar"}) {
    for (const char* arguments : {"rggb", "bggr", "grbg, black=9.5", "gbrg, shift=3"}) {
      compare(devices,
              on_formats(std::string("debayer(") + arguments + ", method=" + method + ')',
                         {Format::gray8, Format::gray16}),
              usual_frames());
    }
  }
  // What a gain takes a little beyond the bits only saturates.
  compare(devices,
          {{Format::gray8, "gain(0.5, offset=20) | debayer(gbrg, bits=5, shift=2)"},
           {Format::gray16, "gain(0.002, offset=20) | debayer(gbrg, bits=5, shift=2)"}},
          usual_frames());
}

COMPARISON_CASE("balances and matrices") {
  for (const char* chain : {"white_balance", "white_balance([1.9 1 0.3])",
                            "color_matrix([1.6 -0.4 -0.2; -0.3 1.5 -0.2; 0 -0.5 1.5])"}) {
    compare(devices, on_formats(chain, {Format::bgr, Format::rgba, Format::rgb48}), usual_frames());
  }
  compare(devices,
          {{Format::rgb, "measure | white_balance | histogram | gain(0.7) | white_balance"}},
          usual_frames());
}

COMPARISON_CASE("curves") {
  compare(devices,
          on_formats("gamma(2.2)",
                     {Format::nv12, Format::bgra, Format::gray16, Format::rgba64, Format::grayf32}),
          usual_frames());
  compare(devices,
          {{Format::yuy2, with_file("lut", "curve.txt") + " | blur | gamma(0.6)"},
           {Format::rgb48, with_file("lut", "curve16.txt")}},
          usual_frames());
}

COMPARISON_CASE("tensors") {
  compare(devices,
          {{Format::nv12, "tensor([0.1 0.2 0.3], [0.5 0.25 2])"},
           {Format::bgra, "tensor(0.5, 0.5, order=bgr, type=f16)"},
           {Format::rgb, "blur | tensor(layout=hwc)"},
           {Format::yuy2, "crop(?) | flip(horizontal) | tensor(0.3, 0.001, layout=hwc, type=f16)"},
           {Format::rgba64, "gain(0.002) | tensor(0, 2, type=f16)"},
           {Format::gray8, "histogram | tensor(0.5)"},
           {Format::i420, "gray | tensor(layout=hwc)"},
           {Format::grayf32, "tensor(0, 0.00001, type=f16)"}},
          usual_frames());
}

COMPARISON_CASE("camera operators among other stages") {
  compare(devices, among_other_stages(), usual_frames());
}

COMPARISON_CASE("camera jobs") {
  compare(devices,
          {{Format::nv12, kNetworkJob},
           {Format::nv12, with_file("undistort", "camera.yaml")},
           {Format::gray8, kRawJob},
           {Format::gray16, kRawJob}},
          {{{1920, 1080}, {818, 451}}});
}

TAGGED_COMPARISON_CASE("camera operators inside exact buffers", "[sanitizer]") {
  Chains chains = among_other_stages();
  chains.insert(chains.end(), {{Format::nv12, "resize(50, 41, fit=letterbox) | tensor"},
                               {Format::gray8, kRawJob}});
  compare(devices, chains, {{{1, 1}, {33, 17}, {48, 5}, {523, 9}}, {Memory::device}, true});
}

} // namespace rowflow::test
