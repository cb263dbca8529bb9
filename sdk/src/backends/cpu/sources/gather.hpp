#pragma once

#include "backends/cpu/rows/plane.hpp"
#include "graph/resampling.hpp"

namespace rowflow::detail::cpu {

/// `input` is read from a frame like `stored`, or is `gray` of that, so a row outlasts calls that
/// have other rooms. `channel` is its first.
Plane resized(Context& context, const Plane& input, const ImageInfo& stored, const Resample& gather,
              int channel);

/// The plane of the work's input that holds `channel`, remapped, in the form that it is stored in.
Plane remapped(Context& context, const Resample& gather, const Component& channel);

/// What lies outside the picture, as the bytes of one pixel.
class FillPixel {
public:
  void set(SampleType type, int index, float value) {
    with_sample_type(type, [&](auto sample) {
      sample = static_cast<decltype(sample)>(value);
      std::memcpy(&bytes_.at(index * sizeof sample), &sample, sizeof sample);
    });
  }
  [[nodiscard]] const u8* bytes() const { return bytes_.data(); }

private:
  std::array<u8, 8> bytes_{};
};

} // namespace rowflow::detail::cpu
