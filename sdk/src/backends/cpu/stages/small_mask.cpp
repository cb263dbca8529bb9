#include "backends/cpu/stages/stages.hpp"
#include "common/arithmetic.hpp"

namespace rowflow::detail::cpu {
namespace {

constexpr int kOne = 1 << 15;

/// A number that divides each sum of the range exactly, by a product that rounds 15 bits away.
std::optional<std::int16_t> reciprocal_of(std::int64_t divisor, SumRange range) {
  const std::int64_t reciprocal =
      std::min<std::int64_t>(divide_up<std::int64_t>(kOne, divisor), kOne - 1);
  for (std::int64_t sum = range.lowest; sum <= range.highest; ++sum) {
    if (rounded_quotient(sum * reciprocal, kOne) != rounded_quotient(sum, divisor)) {
      return std::nullopt;
    }
  }
  return static_cast<std::int16_t>(reciprocal);
}

} // namespace

std::optional<Plane> convolved_as_bytes(Context& context, const Plane& input,
                                        const WindowShape& shape, const WeightedSum& sum) {
  const Weights& weights = sum.weights;
  if (context.kernels.small_mask == nullptr || input.type != SampleType::u8 ||
      weights.column_shift > 0 || std::abs(sum.finish.offset) >= kOne) {
    return std::nullopt;
  }
  SmallMask mask;
  std::vector<std::pair<int, int>> places; // A row, and bytes along it.
  std::vector<double> values;
  for (int y = 0; y < shape.height(); ++y) {
    for (int x = 0; x < shape.width(); ++x) {
      const double value = weights.is_separable() ? weights.column[y] * weights.row[x]
                                                  : weights.all[y * shape.width() + x];
      if (value == 0) {
        continue;
      }
      if (values.size() == mask.weights.size() || std::abs(value) > INT8_MAX) {
        return std::nullopt;
      }
      mask.weights[values.size()] = static_cast<std::int8_t>(value);
      values.push_back(value);
      places.emplace_back(y, (x - shape.radius_x) * input.step);
    }
  }
  const SumRange range = range_of(values, {0, sample_max(SampleType::u8)});
  const std::optional<std::int16_t> reciprocal =
      std::max(-range.lowest, range.highest) < kOne
          ? reciprocal_of(static_cast<std::int64_t>(weights.divisor), range)
          : std::nullopt;
  if (!reciprocal) {
    return std::nullopt;
  }
  mask.pairs = std::max(divide_up(static_cast<int>(values.size()), 2), 1);
  mask.reciprocal = *reciprocal;
  mask.drops_sign = sum.finish.drops_sign;
  mask.offset = static_cast<std::int16_t>(sum.finish.offset);
  places.resize(2 * mask.pairs, {0, 0}); // With a weight of 0.

  return input.made_by(
      [&context, mask, places, count = input.samples(),
       window = WindowRows(context, input, shape, {1, true})](Row y, u8* room) mutable {
        const u8* const* rows = window.around(y);
        for (std::size_t i = 0; i < places.size(); ++i) {
          mask.rows[i] = rows[places[i].first] + places[i].second;
        }
        context.kernels.small_mask(mask, room, count, context.ahead());
        return room;
      });
}

} // namespace rowflow::detail::cpu
