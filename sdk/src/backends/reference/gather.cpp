#include "backends/reference/interpreter.hpp"

#include <algorithm>

namespace rowflow::detail::reference {
namespace {

using kernels::AxisTap;

/// Between the pixel that the taps name and those to its right and below it.
template <class Sample, class Read>
float interpolate(const AxisTap& column, const AxisTap& row, const Read& read) {
  const auto corner = [&](int dx, int dy) {
    return static_cast<Sample>(read(column.first + dx, row.first + dy));
  };
  return kernels::interpolated(corner(0, 0), corner(1, 0), corner(0, 1), corner(1, 1), column, row);
}

template <class Sample>
float covered_mean(const Plane& plane, const Axis& across, const Axis& down, int x, int y) {
  std::conditional_t<std::is_same_v<Sample, float>, double, std::uint64_t> sum = 0;
  for (int row = down.taps[y].first; row <= down.taps[y].last; ++row) {
    for (int column = across.taps[x].first; column <= across.taps[x].last; ++column) {
      sum += static_cast<decltype(sum)>(plane.row(row)[column]) *
             kernels::coverage(down.scale, y - down.scale.offset, row) *
             kernels::coverage(across.scale, x - across.scale.offset, column);
    }
  }
  return kernels::area_mean<Sample>(sum, std::uint64_t{across.scale.input} * down.scale.input);
}

template <class Sample>
void resize(const Plane& plane, Resize::Method method, const Axis& across, const Axis& down,
            float fill, Plane& result) {
  const auto clamped = [&](int x, int y) {
    return plane.row(std::min(y, plane.height() - 1))[std::min(x, plane.width() - 1)];
  };
  for (int y = 0; y < result.height(); ++y) {
    for (int x = 0; x < result.width(); ++x) {
      const AxisTap& column = across.taps[x];
      const AxisTap& row = down.taps[y];
      result.row(y)[x] = column.first < 0 || row.first < 0 ? fill
                         : method == Resize::nearest       ? clamped(column.first, row.first)
                         : method == Resize::linear
                             ? interpolate<Sample>(column, row, clamped)
                             : covered_mean<Sample>(plane, across, down, x, y);
    }
  }
}

template <class Sample>
void resize(const Plane& plane, const ListedAxis& across, const ListedAxis& down, float fill,
            bool skips_holes, Plane& result) {
  result.each([&](int x, int y, float& sample) {
    kernels::WeightedMean<Sample> mean;
    std::for_each_n(down.list(y), down.each, [&](const AxisTap& row) {
      std::for_each_n(across.list(x), across.each, [&](const AxisTap& column) {
        const float tapped = plane.row(row.first)[column.first];
        if (!skips_holes || kernels::is_reading(tapped, fill)) {
          mean.add(static_cast<Sample>(tapped), std::uint64_t{1} * row.weight * column.weight);
        }
      });
    });
    sample = mean.or_else(static_cast<Sample>(fill));
  });
}

template <class Sample>
void remap_readings(const Plane& plane, const SourceMap& map, float hole, Plane& result) {
  result.each([&](int x, int y, float& sample) {
    const kernels::Position at = map.at(x, y);
    sample = kernels::mean_of_readings(
        at.x, at.y, plane.width(), plane.height(), static_cast<Sample>(hole),
        [&](int column, int row) { return static_cast<Sample>(plane.row(row)[column]); });
  });
}

template <class Sample>
void remap(const Plane& plane, const SourceMap& map, float fill, Plane& result) {
  const auto or_fill = [&](int x, int y) {
    return x >= 0 && x < plane.width() && y >= 0 && y < plane.height() ? plane.row(y)[x] : fill;
  };
  for (int y = 0; y < result.height(); ++y) {
    for (int x = 0; x < result.width(); ++x) {
      const kernels::Position at = map.at(x, y);
      result.row(y)[x] = interpolate<Sample>(kernels::tap_at<Sample>(at.x),
                                             kernels::tap_at<Sample>(at.y), or_fill);
    }
  }
}

} // namespace

void apply(Interpreter& state, const Node& node, const Resample& resample) {
  const Layout& layout = node.input_layout();
  for (int index = 0; index < layout.channels(); ++index) {
    const Component& channel = layout.components[index];
    const float fill = resample.fill.at(index);
    state.scratch.resize(subsampled(resample.width, channel.shift_x),
                         subsampled(resample.height, channel.shift_y));
    with_sample_type(layout.type, [&](auto sample) {
      using Sample = decltype(sample);
      if (resample.is_listed(channel)) {
        resize<Sample>(state.frame.at(index), resample.listed_across(channel),
                       resample.listed_down(channel), fill, resample.skips_holes, state.scratch);
      } else if (const auto* how = std::get_if<Resize>(&resample.kind)) {
        resize<Sample>(state.frame.at(index), how->method, resample.across(channel),
                       resample.down(channel), fill, state.scratch);
      } else {
        (resample.skips_holes ? remap_readings<Sample>
                              : remap<Sample>)(state.frame.at(index),
                                               std::get<Remap>(resample.kind).maps()->of(channel),
                                               fill, state.scratch);
      }
    });
    std::swap(state.frame.at(index), state.scratch);
  }
}

} // namespace rowflow::detail::reference
