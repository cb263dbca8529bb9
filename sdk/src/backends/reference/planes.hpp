#pragma once

#include "image/layout.hpp"

#include <rowflow/image.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

namespace rowflow::detail::reference {

/// One channel. Floats hold every sample type exactly.
class Plane {
public:
  /// Keeps its storage if that is large enough. The samples are then unspecified.
  void resize(int width, int height);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] float* row(int y) { return samples_.data() + offset(y); }
  [[nodiscard]] const float* row(int y) const { return samples_.data() + offset(y); }

  /// Calls `visit(x, y, sample)` for each sample.
  template <class Visit> void each(const Visit& visit) {
    for (int y = 0; y < height_; ++y) {
      for (int x = 0; x < width_; ++x) {
        visit(x, y, row(y)[x]);
      }
    }
  }

private:
  [[nodiscard]] std::size_t offset(int y) const { return static_cast<std::size_t>(y) * width_; }

  int width_ = 0;
  int height_ = 0;
  std::vector<float> samples_;
};

/// An integer sample is rounded in single precision, and saturated.
inline float to_sample(float value, SampleType type) {
  return type == SampleType::f32 ? value
                                 : std::clamp<float>(std::floor(value + 0.5F), 0, sample_max(type));
}

/// A frame as its channels, in the order of the format's components.
using Planes = std::array<Plane, 4>;

void unpack(const ConstImageView& image, Planes& planes);
/// Fills the image with the rows from `top` on.
void pack(const Planes& planes, const ImageView& image, int top = 0);

} // namespace rowflow::detail::reference
