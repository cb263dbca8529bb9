#pragma once

#include "cases/cases.hpp"

#include <rowflow/image.hpp>

#include <string>

// The cases whose chains branch, or read a second image.

namespace rowflow::bench {

struct GraphCase {
  const char* name;
  const char* chain;
  Format format;
  double most_times_limit; ///< The GPU's target.
};

inline constexpr GraphCase kUnsharpMask{
    "unsharp mask", "soft = blur; expr('v + amount * (v - soft)', amount=1.5)", Format::gray8, 1.6};
inline constexpr GraphCase kTopHat{"top-hat", "o = erode | dilate; expr('v - o')", Format::gray8,
                                   1.6};
inline constexpr GraphCase kEdgeOverlay{
    "edge overlay", "e = gray | blur | sobel; expr('where(e > level, white, v)', level=60)",
    Format::rgb, 1.7};
inline constexpr GraphCase kExcessGreen{
    "excess green", "expr('255 * (2*v.g - v.r - v.b) / (v.r + v.g + v.b + 1) > 25')", Format::rgb,
    1.2};
inline constexpr GraphCase kColourRange{"colour range", "inrange([35 80 40], [85 255 255])",
                                        Format::nv12, 2.5};
inline constexpr GraphCase kGoldenPart{
    "golden part", "absdiff(golden.png) | threshold(25) | measure", Format::gray8, 1.3};

inline constexpr GraphCase kGraphCases[] = {kUnsharpMask, kTopHat,      kEdgeOverlay,
                                            kExcessGreen, kColourRange, kGoldenPart};

/// The usual scene in gray8, with some squares inverted. It is also what further inputs show.
Image golden_picture(Size size);
/// That as golden.png.
std::string golden_file(Size size);

} // namespace rowflow::bench
