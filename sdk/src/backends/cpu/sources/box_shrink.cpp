#include "backends/cpu/sources/box_shrink.hpp"

#include "backends/cpu/rows/mask_forms.hpp"

namespace rowflow::detail::cpu {
namespace {

/// A weight of 1 for each pixel of a block, from its top left.
std::vector<Weight> block_weights(int width, int height) {
  std::vector<Weight> weights(width * height);
  for (int i = 0; i < width * height; ++i) {
    weights[i] = {i / width, i % width, 1};
  }
  return weights;
}

Picker block_picker(const Plane& input, int width) {
  std::vector<int> firsts(input.width / width);
  for (std::size_t x = 0; x < firsts.size(); ++x) {
    firsts[x] = static_cast<int>(x) * width;
  }
  return {firsts, input.pixel_bytes(), input.bytes()};
}

} // namespace

std::optional<BoxShrink> BoxShrink::of(const Plane& input, int width, int height) {
  if (input.type != SampleType::u8 || std::max(width, height) > kLongestSide) {
    return std::nullopt;
  }
  const int area = width * height;
  const std::optional<Rounding> rounding = rounding_in(Lanes::u16, {0, 255 * area}, area, {});
  if (!rounding) {
    return std::nullopt;
  }
  Sum mean = plain_form(Lanes::u16);
  mean.rounding = *rounding;
  mean.result = SampleType::u8;
  return BoxShrink(input, width, height, mean);
}

BoxShrink::BoxShrink(const Plane& input, int width, int height, const Sum& mean)
    : samples_(input.samples()), height_(height), sums_(2 * samples_, height + 1), means_(samples_),
      down_(plain_form(Lanes::u16), block_weights(1, height), input.step),
      across_(mean, block_weights(width, 1), input.step), picker_(block_picker(input, width)) {}

const u8* BoxShrink::shrunk(Context& context, const u8* const* rows, u8* room) {
  std::array<const u8*, kLongestSide> wide{};
  for (int i = 0; i < height_; ++i) {
    context.kernels.widen(1, 2, rows[i], sums_.row(1 + i), samples_);
    wide[i] = sums_.row(1 + i);
  }
  const u8* const columns[] = {sums_.row()};
  down_.run(context, wide.data(), sums_.row(), samples_);
  across_.run(context, columns, means_.row(), samples_);
  return picker_.picked(context, {means_.row()}, {room})[0];
}

} // namespace rowflow::detail::cpu
