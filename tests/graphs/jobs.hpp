#pragma once

#include <string>

// The graphs that the benchmark times, as a user writes them.

namespace rowflow::test {

inline const std::string kUnsharpMask = "soft = blur; expr('v + amount * (v - soft)', amount=1.5)";
inline const std::string kTopHat = "opened = erode | dilate; expr('v - opened')";
inline const std::string kPaintedEdges =
    "e = gray | blur | sobel; expr('where(e > level, white, v)', level=60)";
inline const std::string kExcessGreen =
    "expr('255 * (2*v.g - v.r - v.b) / (v.r + v.g + v.b + 1) > 25')";
inline const std::string kHsvRange = "inrange([35 80 40], [85 255 255])";
inline const std::string kBackground = "g = gray; back = g | expr('mix(last, v, 0.02)', "
                                       "format=grayf32); g | expr('abs(v - back) > 30')";

} // namespace rowflow::test
