#include "graph/resampling.hpp"

#include "common/arithmetic.hpp"
#include "image/box.hpp"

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

/// One side of a resize, in pixels.
struct Side {
  int input;
  int output;
  int offset; ///< Of the picture in the output.
  int length;
  float siting; ///< The input's.

  [[nodiscard]] double ratio() const { return 1.0 * input / length; }
  /// A shrink keeps the edges of the planes together, as its fastest code needs, and so draws
  /// chroma toward the middle of its pixels. An enlargement would push it out, and moves it back.
  [[nodiscard]] float new_siting() const {
    return static_cast<float>(0.5 + (siting - 0.5) / std::max(ratio(), 1.0));
  }
};

Side side_across(const ImageInfo& input, const Rect& picture, int width) {
  return {input.width, width, picture.x, picture.width, input.siting.x};
}

Side side_down(const ImageInfo& input, const Rect& picture, int height) {
  return {input.height, height, picture.y, picture.height, input.siting.y};
}

/// The same in one plane's samples.
struct PlaneSide {
  /// Chroma that the picture shares with the padding is the padding's, or it would tint that.
  PlaneSide(const Side& side, int shift)
      : input(subsampled(side.input, shift)), output(subsampled(side.output, shift)),
        offset(subsampled(side.offset, shift)), step(side.ratio()) {
    const int end = side.offset + side.length;
    length = (end == side.output ? output : end >> shift) - offset;
    if (length < 1) { // A sliver has to share.
      offset = side.offset >> shift;
      length = 1;
    }
    const double pixel = shift > 0 ? 2 * offset + side.new_siting() - side.offset : 0;
    const double source = (pixel + 0.5) * step - 0.5;
    first = shift > 0 ? (source - side.siting) / 2 : source;
    // The siting is a float, whose rounding a large step multiplies.
    is_plain = std::int64_t{input} * side.length == std::int64_t{length} * side.input &&
               std::abs(first - (step - 1) / 2) < 1e-4 * std::max(step, 1.0);
  }

  int input;
  int output;
  int offset;
  int length = 0;
  double step;
  double first = 0;      ///< Where the picture's first sample lies in the input.
  bool is_plain = false; ///< The picture's edges are the input's.
};

kernels::Scale scale_of(const PlaneSide& side) {
  if (!side.is_plain) {
    const auto fixed = [](double samples) {
      return std::llround(std::ldexp(samples, kernels::kStepBits));
    };
    return {0,
            0,
            side.offset,
            side.length,
            static_cast<kernels::u64>(fixed(side.step / 2)),
            fixed(side.first - (side.step - 1) / 2)};
  }
  const int unit = std::gcd(side.input, side.length);
  return {static_cast<unsigned>(side.input / unit),
          static_cast<unsigned>(side.length / unit),
          side.offset,
          side.length,
          divide_up(kernels::u64{1} * side.input << (kernels::kStepBits - 1),
                    kernels::u64{1} * side.length),
          0};
}

AxisTap plain_tap(Resize::Method method, SampleType type, std::int64_t at, int input, int length) {
  if (method == Resize::linear) {
    return linear_tap(at, input, length, type);
  }
  AxisTap tap{static_cast<int>((2 * at + 1) * input / (2 * std::int64_t{length})), {}};
  if (method == Resize::area) {
    tap.first = static_cast<int>(at * input / length);
    tap.last = static_cast<int>(((at + 1) * input - 1) / length);
  }
  return tap;
}

/// Not for `area`, which is then listed.
AxisTap shifted_tap(Resize::Method method, SampleType type, int at, const PlaneSide& side,
                    const kernels::Scale& scale) {
  if (method == Resize::nearest) {
    return kernels::nearest_tap<true>(scale, at, side.input);
  }
  if (type == SampleType::u8) {
    return kernels::linear_byte_tap<true>(scale, at, side.input);
  }
  const double position = std::clamp<double>(side.first + at * side.step, 0, side.input - 1);
  AxisTap tap{static_cast<int>(position), {}};
  tap.fraction = static_cast<float>(position - tap.first);
  return tap;
}

Axis axis_of(Resize::Method method, SampleType type, const PlaneSide& side) {
  Axis axis{std::vector<AxisTap>(side.output, {-1, {}}), scale_of(side)};
  for (int at = 0; at < side.length; ++at) {
    axis.taps[side.offset + at] = side.is_plain
                                      ? plain_tap(method, type, at, side.input, side.length)
                                      : shifted_tap(method, type, at, side, axis.scale);
  }
  return axis;
}

using TapList = std::vector<AxisTap>;

/// For a result that lies at `position` among `samples`, and covers `width` of them.
TapList taps_around(Resize::Method method, double position, double width, int samples) {
  constexpr double kOne = 1 << kernels::kWeightBits;
  const auto nearest =
      static_cast<int>(std::clamp<double>(std::floor(position + 0.5), 0, samples - 1));
  // Linear weights are those of an area one sample wide.
  const double half = method == Resize::area ? width / 2 : 0.5;
  const double unit =
      std::clamp(std::floor(65536 / (2 * half + 2)), 1.0, kOne / std::min(2 * half, 1.0));
  TapList taps;
  const int last = static_cast<int>(std::min<double>(std::ceil(position + half), samples - 1));
  for (int at = static_cast<int>(std::max(position - half, 0.0));
       method != Resize::nearest && at <= last; ++at) {
    const double covered =
        std::min(position + half, at + 0.5) - std::max(position - half, at - 0.5);
    if (const auto weight = static_cast<int>(std::lround(covered * unit)); weight > 0) {
      taps.push_back({at, {weight}});
    }
  }
  return taps.size() > 1 ? taps : TapList{{taps.empty() ? nearest : taps.front().first, {1}}};
}

ListedAxis joined(const std::vector<TapList>& lists) {
  ListedAxis axis;
  for (const TapList& list : lists) {
    axis.each = std::max(axis.each, static_cast<int>(list.size()));
  }
  for (TapList list : lists) {
    list.resize(axis.each, {list.empty() ? 0 : list.back().first, {0}});
    axis.taps.insert(axis.taps.end(), list.begin(), list.end());
  }
  return axis;
}

/// With two `fields`, even samples come from even ones and odd from odd.
ListedAxis listed_axis(Resize::Method method, const PlaneSide& side, int fields) {
  std::vector<TapList> lists(side.output);
  for (int at = side.offset; at < side.offset + side.length; ++at) {
    const int field = std::min(at % fields, side.input - 1);
    const double position = (side.first + (at - side.offset) * side.step - field) / fields;
    lists[at] = taps_around(method, position, side.step, divide_up(side.input - field, fields));
    for (AxisTap& tap : lists[at]) {
      tap.first = tap.first * fields + field;
    }
  }
  return joined(lists);
}

PlaneSide columns_of(const Resample& resample, const Component& channel) {
  return {side_across(resample.input, std::get<Resize>(resample.kind).picture, resample.width),
          channel.shift_x};
}

PlaneSide rows_of(const Resample& resample, const Component& channel) {
  return {side_down(resample.input, std::get<Resize>(resample.kind).picture, resample.height),
          channel.shift_y};
}

} // namespace

/// A letterbox is as large as fits with its shape on a screen kept, and centred.
Rect Resize::picture_for(const ImageInfo& input, int width, int height) const {
  if (!is_letterbox) {
    return {0, 0, width, height};
  }
  const double shown = 1.0 * input.width * input.aspect.width / input.aspect.height;
  const double scale = std::min(width / shown, 1.0 * height / input.height);
  const auto scaled = [scale](double side, int room) {
    return std::clamp(static_cast<int>(std::lround(side * scale)), 1, room);
  };
  const Size fitted{scaled(shown, width), scaled(input.height, height)};
  return {(width - fitted.width) / 2, (height - fitted.height) / 2, fitted.width, fitted.height};
}

ChromaSiting Resize::siting_for(const ImageInfo& input) const {
  const Component& chroma = layout_of(input.format).components.back();
  return {chroma.shift_x > 0 ? side_across(input, picture, 0).new_siting() : input.siting.x,
          chroma.shift_y > 0 ? side_down(input, picture, 0).new_siting() : input.siting.y};
}

Axis Resample::across(const Component& channel) const {
  return axis_of(std::get<Resize>(kind).method, sample_type(input), columns_of(*this, channel));
}

Axis Resample::down(const Component& channel) const {
  return axis_of(std::get<Resize>(kind).method, sample_type(input), rows_of(*this, channel));
}

bool Resample::is_listed(const Component& channel) const {
  const auto* resize = std::get_if<Resize>(&kind);
  if (resize == nullptr) {
    return false;
  }
  // The GPU reads packed chroma with its luma's sampler.
  const Layout& layout = layout_of(input.format);
  const Component& deciding = layout.packs_chroma() ? layout.components[1] : channel;
  const bool is_plain = columns_of(*this, deciding).is_plain && rows_of(*this, deciding).is_plain;
  const bool keeps_rows = height == input.height && resize->picture.height == height;
  return resize->pick_row || skips_holes || (is_interlaced(input) && !keeps_rows) ||
         (resize->method == Resize::area && !is_plain);
}

ListedAxis Resample::listed_across(const Component& channel) const {
  return listed_axis(std::get<Resize>(kind).method, columns_of(*this, channel), 1);
}

ListedAxis Resample::listed_down(const Component& channel) const {
  const auto& resize = std::get<Resize>(kind);
  if (!resize.pick_row) {
    return listed_axis(resize.method, rows_of(*this, channel), field_count(input));
  }
  ListedAxis axis;
  for (int row = 0; row < subsampled(height, channel.shift_y); ++row) {
    axis.taps.push_back({resize.pick_row(row, channel.shift_y), {1}});
  }
  return axis;
}

} // namespace rowflow::detail
