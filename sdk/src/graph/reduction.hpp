#pragma once

#include "graph/sample_function.hpp"
#include "shared/holes.cuh"

#include <algorithm>

namespace rowflow::detail {

/// One channel of a frame, seen from the top left corner of a region.
class RegionSamples {
public:
  /// `frame` has no padding.
  RegionSamples(const float* frame, int frame_width, int frame_height, const Rect& region,
                int rows_before = 0)
      : frame_(frame), frame_width_(frame_width), frame_height_(frame_height), region_(region),
        rows_before_(rows_before) {}

  /// A stream gives a region in parts. This is how many of its rows came before these.
  [[nodiscard]] int rows_before() const { return rows_before_; }
  [[nodiscard]] int width() const { return region_.width; }
  [[nodiscard]] int height() const { return region_.height; }

  /// Outside the region lies the rest of the frame, and then its replicated border.
  double operator()(int x, int y) const {
    const std::ptrdiff_t row = std::clamp(region_.y + y, 0, frame_height_ - 1);
    return frame_[row * frame_width_ + std::clamp(region_.x + x, 0, frame_width_ - 1)];
  }

private:
  const float* frame_;
  int frame_width_;
  int frame_height_;
  Rect region_;
  int rows_before_;
};

/// Has a reduction see another value in place of each hole.
struct WithoutHoles {
  float hole = 0;
  float instead = 0;
  bool counts_readings = false; ///< It then sees 1 in place of each reading.

  template <class Sample> [[nodiscard]] Sample seen(Sample sample) const {
    return !kernels::is_reading(sample, static_cast<Sample>(hole)) ? static_cast<Sample>(instead)
           : counts_readings                                       ? Sample{1}
                                                                   : sample;
  }
};

/// Has it see black in place of each pixel whose R, G or B has reached a level.
struct WithoutClipped {
  int level = 0;
};

/// Counts into 64-bit totals, each active channel apart.
struct Reduction {
  Rect region;
  /// How far it looks past a pixel that it counts. The frame's border is replicated.
  int radius = 0;
  int totals_per_channel = 0;
  std::function<void(const RegionSamples& samples, std::uint64_t* totals)> define;
  ReductionArithmetic arithmetic;
  /// Only for sums and summaries of radius 0.
  std::variant<std::monostate, WithoutHoles, WithoutClipped> view;
};

} // namespace rowflow::detail
