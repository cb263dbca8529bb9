#pragma once

#include "sdk/checks.hpp"
#include "support/random_chain.hpp"

namespace rowflow::test {

inline const std::string kThermalJob =
    "median | autolevel(smoothing=0.9) | palette(inferno) | convert(nv12)";
inline const std::string kExposureJob = "histogram | measure | focus | clahe";
inline const std::string kMotionJob =
    "gray | resize(320, 180) | blur | motion | threshold(25) | dilate | measure";
inline const std::string kPrivacyJob = "pixelate(16, [?; ?])";
inline const std::string kInspectionJob = "flatfield('?line.pgm', '?dark_line.pgm') | median | "
                                          "sobel | threshold(60) | close | profile(columns)";

inline std::string fitted(const std::string& pattern, const ImageInfo& frame) {
  Random random(1);
  return fit_pattern(pattern, frame, random);
}

/// A filter, and the samples of what it makes of each frame.
class Frames {
public:
  Frames(const Device& device, const std::string& chain, const ImageInfo& info)
      : filter(device, Chain::parse(chain), info), output_(device, filter.output_info()) {}

  Samples next(const Samples& samples, const SubmitOptions& options = {}) {
    return next(make_image(filter.input_info(), samples), options);
  }
  Samples next(const Image& frame, const SubmitOptions& options = {}) {
    filter.submit(frame, output_, options).wait();
    return samples_of(output_);
  }

  Filter filter;

private:
  Image output_;
};

} // namespace rowflow::test
