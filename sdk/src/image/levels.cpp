#include "image/levels.hpp"

#include <cmath>

namespace rowflow::detail {
namespace {

/// From a sample's lowest bit to its highest, unused low bits included.
int depth_of(const ImageInfo& info) {
  const Layout& layout = layout_of(info.format);
  const int used = layout.family == Family::yuv ? layout.bits + layout.shift : info.bits;
  return used > 0 ? used : 8 * sample_size(layout.type);
}

} // namespace

Levels::Levels(const ImageInfo& info) {
  const Layout& layout = layout_of(info.format);
  const bool is_float = layout.type == SampleType::f32;
  // The standards give limited range in 8 bits, and deeper samples add bits below those.
  const double unit = is_float ? 1.0 / 255 : std::exp2(depth_of(info) - 8);
  peak = is_float ? 1 : greatest_sample(info) >> layout.shift << layout.shift;
  black = is_limited(info) ? 16 * unit : 0;
  white = is_limited(info) ? 235 * unit : peak;
  neutral = 128 * unit;
  chroma_span = is_limited(info) ? 224 * unit : peak;
}

bool is_limited(const ImageInfo& info) {
  return info.range == ColorRange::standard ? is_yuv(info) : info.range == ColorRange::limited;
}

int greatest_sample(const ImageInfo& info) {
  return sample_type(info) == SampleType::f32 ? 1 : (1 << depth_of(info)) - 1;
}

} // namespace rowflow::detail
