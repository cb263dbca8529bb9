#include "backends/reference/interpreter.hpp"

namespace rowflow::detail::reference {

void apply(Interpreter& state, const Node& node, const GainMap& map) {
  const Layout& layout = node.input_layout();
  for (int channel = 0; channel < layout.active_channels(); ++channel) {
    state.frame.at(channel).each([&](int x, int y, float& sample) {
      const float* darks = map.darks(channel, state.band.origin + y);
      const float lit = darks != nullptr ? sample - darks[x] : sample;
      sample = to_sample(lit * map.gains(channel, state.band.origin + y)[x], layout.type);
    });
  }
}

void apply(Interpreter& state, const Node& /*node*/, const ColorMap& map) {
  std::swap(state.frame[0], state.scratch);
  for (int channel = 0; channel < 3; ++channel) {
    state.frame.at(channel).resize(state.scratch.width(), state.scratch.height());
    state.frame.at(channel).each([&](int x, int y, float& sample) {
      sample = (*map.colours)[4 * static_cast<std::size_t>(state.scratch.row(y)[x]) + channel];
    });
  }
}

void apply(Interpreter& state, const Node& node, const BlockMeans& means) {
  const Layout& layout = node.input_layout();
  const int block = means.block;
  const kernels::Regions regions = regions_in(*node.input, means.regions, state.regions);
  for (int channel = 0; channel < averaged_channels(layout.format); ++channel) {
    const Component& part = layout.components[channel];
    Plane& plane = state.frame.at(channel);
    const int fields = field_count(node.input->info);
    const int shift_y = part.shift_y + fields - 1; // Of a field's rows.
    const auto block_of = [&, across = (plane.width() << part.shift_x) / block + 1](int x, int y) {
      const std::size_t row = (y / fields << shift_y) / block * fields + y % fields;
      return row * across + (x << part.shift_x) / block;
    };
    std::vector<double> sums(
        1 + std::max(block_of(plane.width() - 1, plane.height() - 1),
                     block_of(plane.width() - 1, std::max(plane.height() - 2, 0))));
    std::vector<int> counts(sums.size());
    plane.each([&](int x, int y, float sample) {
      sums[block_of(x, y)] += sample;
      ++counts[block_of(x, y)];
    });
    std::for_each(regions.at, regions.at + regions.count, [&](const kernels::Region& region) {
      const kernels::Stretch xs = kernels::samples_under(region.left, region.right, part.shift_x);
      const kernels::Stretch ys = kernels::samples_under(region.top, region.bottom, shift_y);
      for (int y = ys.first * fields; y < std::min(ys.end * fields, plane.height()); ++y) {
        for (int x = xs.first; x < xs.end; ++x) {
          const double mean = sums[block_of(x, y)] / counts[block_of(x, y)];
          plane.row(y)[x] =
              static_cast<float>(layout.type == SampleType::f32 ? mean : std::floor(mean + 0.5));
        }
      }
    });
  }
}

void apply(Interpreter& state, const Node& node, const RunningAverage& average) {
  const SampleType type = node.input_layout().type;
  std::uint8_t* kept = state.buffers->address(*node.state);
  auto& header = *reinterpret_cast<kernels::AverageState*>(kept);
  auto* mean = reinterpret_cast<float*>(kept + kernels::AverageLayout::kPlanes);
  state.frame[0].each([&](int /*x*/, int /*y*/, float& sample) {
    const float lifted = sample + (type == SampleType::f32 ? 0 : kernels::kAverageLift);
    *mean = header.is_learned != 0 ? *mean : lifted;
    sample = to_sample(kernels::follow<true>(lifted, average.rate, *mean++), type);
  });
  header.is_learned = 1;
}

} // namespace rowflow::detail::reference
