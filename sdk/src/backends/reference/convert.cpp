#include "backends/reference/interpreter.hpp"
#include "common/half.hpp"
#include "shared/mosaic.cuh"

#include <algorithm>
#include <cmath>

namespace rowflow::detail::reference {
namespace {

/// Each sample is the rounded mean of those under it that exist.
void average_down(const Plane& full, const Component& component, Plane& small) {
  small.resize(subsampled(full.width(), component.shift_x),
               subsampled(full.height(), component.shift_y));
  for (int y = 0; y < small.height(); ++y) {
    const int bottom = std::min((y + 1) << component.shift_y, full.height());
    for (int x = 0; x < small.width(); ++x) {
      const int right = std::min((x + 1) << component.shift_x, full.width());
      float sum = 0;
      float count = 0;
      for (int row = y << component.shift_y; row < bottom; ++row) {
        for (int column = x << component.shift_x; column < right; ++column) {
          sum += full.row(row)[column];
          ++count;
        }
      }
      small.row(y)[x] = std::floor(sum / count + 0.5F);
    }
  }
}

} // namespace

void apply(Interpreter& state, const Node& node, const Convert& convert) {
  const Layout& layout = node.input_layout();
  ImageInfo output = convert.output;
  output.height = state.frame[0].height(); // Less than the frame's, for a band.
  const Layout& target = layout_of(output.format);
  for (int channel = 0; channel < target.channels(); ++channel) {
    state.converted.at(channel).resize(output.width, output.height);
  }
  for (int y = 0; y < output.height; ++y) {
    for (int x = 0; x < output.width; ++x) {
      float pixel[4] = {};
      for (int channel = 0; channel < layout.channels(); ++channel) {
        const Component& component = layout.components[channel];
        pixel[channel] =
            state.frame.at(channel).row(y >> component.shift_y)[x >> component.shift_x];
      }
      for (std::size_t channel = 0; channel < convert.channels.size(); ++channel) {
        state.converted.at(channel).row(y)[x] = convert.channels[channel].of(pixel, target.type);
      }
      if (target.channels() == 4) {
        state.converted[3].row(y)[x] =
            convert.alpha ? convert.alpha->of(&pixel[3], target.type) : sample_max(target.type);
      }
    }
  }
  take_converted(state, target, target.channels());
}

void take_converted(Interpreter& state, const Layout& layout, int channels) {
  for (int channel = 0; channel < channels; ++channel) {
    if (layout.components[channel].shift_x > 0) {
      average_down(state.converted.at(channel), layout.components[channel],
                   state.frame.at(channel));
    } else {
      std::swap(state.frame.at(channel), state.converted.at(channel));
    }
  }
}

void apply(Interpreter& state, const Node& node, const ColorMix& mix) {
  const Layout& layout = node.input_layout();
  const ColorMix::Weights weights =
      mix.weights_for(node.operand != nullptr ? state.totals + node.operand->first_word : nullptr);
  std::vector<Blend> blends;
  for (const std::array<float, 3>& row : weights) {
    blends.push_back({{row.begin(), row.end()}, 0.5F});
  }
  for (int y = 0; y < state.frame[0].height(); ++y) {
    for (int x = 0; x < state.frame[0].width(); ++x) {
      const float pixel[] = {state.frame[0].row(y)[x], state.frame[1].row(y)[x],
                             state.frame[2].row(y)[x]};
      for (int channel = 0; channel < 3; ++channel) {
        const float mixed = blends[channel].of(pixel, layout.type);
        const bool is_clipped =
            mix.kind == ColorMix::gray_world && pixel[channel] >= static_cast<float>(mix.clipped);
        state.frame.at(channel).row(y)[x] = is_clipped ? std::max(mixed, pixel[channel]) : mixed;
      }
    }
  }
}

void apply(Interpreter& state, const Node& node, const ToTensor& tensor) {
  const Layout& layout = node.input_layout();
  const TensorInfo& shape = tensor.shape;
  state.scratch.resize(tensor.storage().width, tensor.storage().height);
  for (int y = 0; y < shape.height; ++y) {
    for (int x = 0; x < shape.width; ++x) {
      float pixel[3] = {};
      for (int channel = 0; channel < layout.active_channels(); ++channel) {
        pixel[channel] = state.frame.at(channel).row(y)[x];
      }
      for (int channel = 0; channel < shape.channels; ++channel) {
        const float value = tensor.channels[channel].of(pixel, SampleType::f32);
        float& element = shape.layout == TensorLayout::chw
                             ? state.scratch.row(channel * shape.height + y)[x]
                             : state.scratch.row(y)[x * shape.channels + channel];
        element = shape.type == TensorType::f32 ? value : half_bits(value);
      }
    }
  }
  std::swap(state.frame[0], state.scratch);
}

void apply(Interpreter& state, const Node& node, const Demosaic& demosaic) {
  const Layout& layout = node.input_layout();
  std::swap(state.frame[0], state.scratch);
  const Plane& mosaic = state.scratch;
  for (int channel = 0; channel < 3; ++channel) {
    state.frame.at(channel).resize(mosaic.width(), mosaic.height());
  }
  const auto rounded = [white = sample_max(layout.type)](int sum, int bits) {
    return std::clamp((sum + (1 << bits) / 2) >> bits, 0, white);
  };
  for (int y = 0; y < mosaic.height(); ++y) {
    const bool has_red = y % 2 == demosaic.red_y;
    for (int x = 0; x < mosaic.width(); ++x) {
      const auto at = [&](int dx, int dy) {
        return static_cast<int>(
            mosaic.row(inside(y + dy, mosaic.height(),
                              Border::reflect))[inside(x + dx, mosaic.width(), Border::reflect)]);
      };
      const bool is_green = (x % 2 == demosaic.red_x) != has_red;
      const kernels::Site<int> site = demosaic.is_malvar
                                          ? kernels::interpolate_site<true>(is_green, at, rounded)
                                          : kernels::interpolate_site<false>(is_green, at, rounded);
      state.frame[has_red ? 0 : 2].row(y)[x] = site.own;
      state.frame[1].row(y)[x] = site.green;
      state.frame[has_red ? 2 : 0].row(y)[x] = site.other;
    }
  }
}

} // namespace rowflow::detail::reference
