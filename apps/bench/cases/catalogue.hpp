#pragma once

#include "cases/cases.hpp"

#include <rowflow/device.hpp>

namespace rowflow::bench {

inline constexpr const char* kBrighten = "add(155)";
inline constexpr const char* kEdges = "blur | sobel | threshold(40)";
inline constexpr const char* kEdgesWithHistogram = "blur | sobel | histogram | threshold(40)";

// Names of cases, which the peers and the targets go by.
inline constexpr const char* kNetworkJob = "feed a network";
inline constexpr const char* kRawJob = "raw camera to nv12";
inline constexpr const char* kUndistort = "undistort(camera.yaml)";
inline constexpr const char* kUnpackedRaw = "debayer(rggb, bits=10)";
inline constexpr const char* kPackedRaw = "unpack(mipi10) | debayer(rggb)";
inline constexpr const char* kGivenGains = "white_balance([1.8 1 1.5])";
inline constexpr const char* kInspectionJob = "line-scan inspection";
inline constexpr const char* kCanny = "canny(50, 150)";
inline constexpr const char* kCustomBlur = "custom(blur.cu)";
inline constexpr const char* kLineField = "flatfield(line.pgm, dark=dark.pgm)";

inline constexpr int kRowsInStrip = 32;

/// The smallest frame that every case fits.
inline constexpr Size kSmallestSize{320, 240};

struct Choices {
  std::optional<Size> size{}; ///< Takes the place of every case's own.
  bool photo = false;         ///< There is a photograph.
  bool managed = false;       ///< Managed memory may be used.
};

/// All that is measured on a back end, in the order of the report.
std::vector<Case> all_cases(Backend backend, const Choices& choices = {});

} // namespace rowflow::bench
