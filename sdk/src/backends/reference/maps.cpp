#include "backends/reference/interpreter.hpp"

namespace rowflow::detail::reference {

void Interpreter::apply(const FlatFieldOperation& operation, const Layout& layout,
                        const Band& band) {
  for (int channel = 0; channel < layout.active_channels(); ++channel) {
    frame.at(channel).each([&](int x, int y, float& sample) {
      const float* darks = operation.darks(channel, band.origin + y);
      const float lit = darks != nullptr ? sample - darks[x] : sample;
      sample = to_sample(lit * operation.gains(channel, band.origin + y)[x], layout.type);
    });
  }
}

void Interpreter::apply(const PaletteOperation& operation) {
  std::swap(frame[0], scratch_);
  for (int channel = 0; channel < 3; ++channel) {
    frame.at(channel).resize(scratch_.width(), scratch_.height());
    frame.at(channel).each([&](int x, int y, float& sample) {
      sample = (*operation.colours)[4 * static_cast<std::size_t>(scratch_.row(y)[x]) + channel];
    });
  }
}

void Interpreter::apply(const PixelateOperation& operation, const Layout& layout) {
  const int block = operation.block;
  for (int channel = 0; channel < averaged_channels(layout.format); ++channel) {
    const Component& part = layout.components[channel];
    Plane& plane = frame.at(channel);
    const auto block_of = [&, across = (plane.width() << part.shift_x) / block + 1](int x, int y) {
      return static_cast<std::size_t>((y << part.shift_y) / block) * across +
             (x << part.shift_x) / block;
    };
    std::vector<double> sums(block_of(plane.width() - 1, plane.height() - 1) + 1);
    std::vector<int> counts(sums.size());
    plane.each([&](int x, int y, float sample) {
      sums[block_of(x, y)] += sample;
      ++counts[block_of(x, y)];
    });
    std::for_each(regions.at, regions.at + regions.count, [&](const kernels::Region& region) {
      const kernels::Stretch xs = kernels::samples_under(region.left, region.right, part.shift_x);
      const kernels::Stretch ys = kernels::samples_under(region.top, region.bottom, part.shift_y);
      for (int y = ys.first; y < ys.end; ++y) {
        for (int x = xs.first; x < xs.end; ++x) {
          const double mean = sums[block_of(x, y)] / counts[block_of(x, y)];
          plane.row(y)[x] =
              static_cast<float>(layout.type == SampleType::f32 ? mean : std::floor(mean + 0.5));
        }
      }
    });
  }
}

} // namespace rowflow::detail::reference
