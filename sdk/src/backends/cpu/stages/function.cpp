#include "backends/cpu/sources/source.hpp"
#include "backends/cpu/stages/points.hpp"
#include "backends/cpu/stages/stages.hpp"
#include "common/overloads.hpp"

#include <numeric>

namespace rowflow::detail::cpu {
namespace {

template <class Sample>
void mend_medians(const u8* const* window, const SampleFunction& function, Sample hole, int width,
                  int* holes, Sample* out) {
  std::array<float, std::size_t{kMaxMedianSide} * (kMaxMedianSide + 1)> samples{};
  const int radius = function.radius_x;
  const int side = 2 * radius + 1;
  const auto at = [&](int x, int row) {
    return reinterpret_cast<const Sample*>(window[row])[x - radius];
  };
  std::fill_n(holes, width + 2 * radius, 0);
  for (int row = 0; row < side; ++row) {
    for (int x = 0; x < width + 2 * radius; ++x) {
      holes[x] += kernels::is_reading(at(x, row), hole) ? 0 : 1;
    }
  }
  int count = std::accumulate(holes, holes + side - 1, 0);
  for (int x = 0; x < width; count -= holes[x++]) {
    count += holes[x + side - 1];
    if (count == side * side) {
      out[x] = hole;
    } else if (count > 0) {
      for (int i = 0; i < side * side; ++i) {
        samples[i] = at(x + i % side, i / side);
      }
      float median = 0;
      function.define(Window(&samples[side * side / 2], side), &median, 1);
      out[x] = static_cast<Sample>(median);
    }
  }
}

/// Most windows have no hole, or nothing else. Only the others go by the definition.
Plane median_of_readings(Context& context, const Plane& input, const WindowShape& shape,
                         const SampleFunction& function, float hole) {
  const Plane shared = remembered(context, input, shape.height() + 1);
  return input.made_by(
      [function, hole, plain = ranked(context, shared, shape, Rank::middle),
       rows = WindowRows(context, shared, shape, {sample_size(input.type), true}),
       holes = std::vector<int>(input.width + 2 * shape.radius_x)](Row y, u8* room) mutable {
        plain.get_into(y, room);
        with_sample_type(plain.type, [&](auto sample) {
          using Sample = decltype(sample);
          mend_medians(rows.around(y), function, static_cast<Sample>(hole), plain.width,
                       holes.data(), reinterpret_cast<Sample*>(room));
        });
        return room;
      });
}

Plane convolved(Context& context, const Plane& input, const WindowShape& shape,
                const WeightedSum& mask) {
  const std::optional<Plane> small = convolved_as_bytes(context, input, shape, mask);
  return small                         ? *small
         : mask.weights.is_separable() ? convolved_separably(context, input, shape, mask)
                                       : convolved_densely(context, input, shape, mask);
}

} // namespace

Plane applied(Context& context, const Plane& input, const SampleFunction& function, int shift_y) {
  if (function.is_point() && input.type == SampleType::u8) {
    FoldedPoints points;
    points.add(function);
    return points.applied(context, input);
  }
  const WindowShape shape{function.radius_x, function.radius_y, function.border, shift_y};
  const Plane result = std::visit(
      Overloads{
          [&](Linear line) { return linear(context, input, line); },
          [&](Curve /*curve*/) { return curved(input, function.define); },
          [&](AtMost limit) { return limited(context, input, limit.greatest); },
          [&](Threshold cut) { return thresholded(context, input, cut); },
          [&](const WeightedSum& mask) { return convolved(context, input, shape, mask); },
          [&](Gradient norm) { return gradient(context, input, shape, norm, std::nullopt); },
          [&](Rank rank) { return ranked(context, input, shape, rank); },
          [&](MedianOfReadings median) {
            return median_of_readings(context, input, shape, function, median.hole);
          },
          [&](const ShapedExtreme& extreme) { return ranked(context, input, shape, extreme); },
          [&](Identity /*identity*/) { return input; },
          [&](const Bilateral& filter) {
            return smoothed_between_edges(context, input, shape, filter);
          },
          [&](const UserCall& /*call*/) { return input; }}, // That is for `called`.
      function.arithmetic);
  return function.border == Border::blank ? blanked(context, result, shape, function.blank)
                                          : result;
}

} // namespace rowflow::detail::cpu
