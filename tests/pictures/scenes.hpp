#pragma once

#include "common/text.hpp"
#include "image/levels.hpp"
#include "support/catch.hpp"
#include "support/cpu.hpp"
#include "support/gpu.hpp"
#include "support/images.hpp"

#include <rowflow/rowflow.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

// Pictures that are drawn in RGB, stored in any format, and looked at in RGB again.

namespace rowflow::test {

using Rgb = std::array<double, 3>;

inline constexpr Rgb kBlack{0, 0, 0};
inline constexpr Rgb kRed{255, 0, 0};

inline Image drawn(int width, int height, const std::function<Rgb(int x, int y)>& colour) {
  Samples samples;
  for (int i = 0; i < width * height; ++i) {
    for (const double sample : colour(i % width, i / width)) {
      samples.push_back(std::round(sample));
    }
  }
  return make_image({Format::rgb, width, height}, samples);
}

inline Image flat_nv12(const Rgb& colour, int width = 16, int height = 16) {
  return run_reference("convert(nv12)", drawn(width, height, [&](int, int) { return colour; }));
}

/// The same samples with other tags.
inline ConstImageView tagged(const Image& image, const std::function<void(ImageInfo&)>& retag) {
  ConstImageView view = image;
  retag(view.info);
  return view;
}

/// R, G and B of each pixel, as a screen that heeds the image's tags shows them.
inline Samples shown(const ConstImageView& image) {
  return samples_of(run_reference("convert(rgb)", image));
}

inline Rgb shown_at(const ConstImageView& image, int x, int y) {
  const Samples samples = shown(image);
  const std::size_t first = 3 * (std::size_t{1} * y * image.info.width + x);
  return {samples[first], samples[first + 1], samples[first + 2]};
}

template <class Numbers> double distance(const Numbers& a, const Numbers& b) {
  REQUIRE(a.size() == b.size());
  double most = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    most = std::max(most, std::abs(a[i] - b[i]));
  }
  return most;
}

inline Samples luma_of(const ConstImageView& image) {
  Samples samples = samples_of(image);
  samples.resize(std::size_t{1} * image.info.width * image.info.height);
  return samples;
}

} // namespace rowflow::test
