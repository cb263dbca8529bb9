#include "graph/resampling.hpp"

#include "common/arithmetic.hpp"

#include <algorithm>
#include <numeric>

namespace rowflow::detail {
namespace {

using kernels::AxisTap;

/// Pixel `at` of `output`, whose centre lies at ((2 at + 1) input - output) / (2 output).
AxisTap linear_tap(std::int64_t at, std::int64_t input, std::int64_t output, SampleType type) {
  const std::int64_t whole = 2 * output;
  const std::int64_t position =
      std::clamp<std::int64_t>((2 * at + 1) * input - output, 0, (input - 1) * whole);
  AxisTap tap{static_cast<int>(position / whole), {}};
  if (type == SampleType::u8) {
    tap.weight = static_cast<int>(((position % whole << kernels::kWeightBits) + output) / whole);
  } else {
    tap.fraction = static_cast<float>(static_cast<double>(position % whole) / whole);
  }
  return tap;
}

/// `input` pixels become `length` of the `output`, from `offset` on.
Axis axis_of(Resize::Method method, SampleType type, int input, int offset, int length,
             int output) {
  const int unit = std::gcd(input, length);
  Axis axis{
      std::vector<AxisTap>(output, {-1, {}}),
      {static_cast<unsigned>(input / unit), static_cast<unsigned>(length / unit), offset, length,
       divide_up(kernels::u64{1} * input << (kernels::kStepBits - 1), kernels::u64{1} * length)}};
  for (std::int64_t at = 0; at < length; ++at) {
    AxisTap& tap = axis.taps[offset + at];
    if (method == Resize::linear) {
      tap = linear_tap(at, input, length, type);
    } else if (method == Resize::nearest) {
      tap.first = static_cast<int>((2 * at + 1) * input / (2 * length));
    } else {
      tap.first = static_cast<int>(at * input / length);
      tap.last = static_cast<int>(((at + 1) * input - 1) / length);
    }
  }
  return axis;
}

} // namespace

/// A letterbox is as large as fits with its shape kept, and centred, as nearly as whole samples of
/// chroma allow. One that it shared with the padding would tint that.
Rect Resize::picture_for(const ImageInfo& input, int width, int height) const {
  if (!is_letterbox) {
    return {0, 0, width, height};
  }
  const double scale = std::min(1.0 * width / input.width, 1.0 * height / input.height);
  const auto scaled = [scale](int side, int room, int shift) {
    const int samples = std::max(static_cast<int>(std::lround(side * scale / (1 << shift))), 1);
    return side * scale + 0.5 >= room ? room : std::min(samples << shift, room);
  };
  const Component& coarsest = layout_of(input.format).components.back();
  Rect fitted{0, 0, scaled(input.width, width, coarsest.shift_x),
              scaled(input.height, height, coarsest.shift_y)};
  fitted.x = (width - fitted.width) / 2 >> coarsest.shift_x << coarsest.shift_x;
  fitted.y = (height - fitted.height) / 2 >> coarsest.shift_y << coarsest.shift_y;
  return fitted;
}

ChromaSiting Resize::siting_for(const ImageInfo& input) const { return input.siting; }

Axis Resample::across(const Component& channel) const {
  const auto& resize = std::get<Resize>(kind);
  const Rect picture = subsampled(resize.picture, channel);
  return axis_of(resize.method, sample_type(input), subsampled(input.width, channel.shift_x),
                 picture.x, picture.width, subsampled(width, channel.shift_x));
}

Axis Resample::down(const Component& channel) const {
  const auto& resize = std::get<Resize>(kind);
  const Rect picture = subsampled(resize.picture, channel);
  return axis_of(resize.method, sample_type(input), subsampled(input.height, channel.shift_y),
                 picture.y, picture.height, subsampled(height, channel.shift_y));
}

} // namespace rowflow::detail
