#include "cpu/tensor_sink.hpp"

namespace rowflow::detail::cpu {
namespace {

/// Whether equal rows stay equal, wherever they lie. Subsampled chroma would join two.
bool treats_rows_alike(const Step& step) {
  if (step.as<ConvertOperation>() != nullptr) {
    return layout_of(step.output.format).family != Family::yuv;
  }
  return step.as<GeometryOperation>() == nullptr && step.as<TapOperation>() == nullptr &&
         !step.sees_neighbours() && !step.knows_place();
}

/// The rows above it are all the same, and so are those below it.
Rect varied_part(const Pass& pass) {
  const Resize* resize = pass.front().as_resize();
  return resize != nullptr && std::all_of(pass.begin(), pass.end(), treats_rows_alike)
             ? resize->picture
             : Rect{0, 0, pass.back().input.width, pass.back().input.height};
}

} // namespace

TensorSink::TensorSink(Context& context, const Planes& planes, const Pass& pass)
    : context_(context), operation_(*pass.back().as<TensorOperation>()), varied_(varied_part(pass)),
      input_type_(planes.main.type), element_type_(layout_of(operation_.storage().format).type),
      rows_(context, planes, layout_of(pass.back().input.format), 1),
      channels_(planes.main.width * int{sizeof(float)}, 3),
      floats_(planes.main.width * int{sizeof(float)}), short_row_(3 * kBlock * int{sizeof(float)}) {
}

void TensorSink::write(Row y) {
  const TensorInfo& shape = operation_.shape;
  const auto& output = context_.work.output->planes[0];
  const bool is_planar = shape.layout == TensorLayout::chw || shape.channels == 1;
  const int bytes = (is_planar ? 1 : 3) * shape.width * sample_size(element_type_);
  const auto row_of = [&](int plane) {
    return output.row(plane * shape.height + static_cast<int>(y));
  };
  context_.prefetcher.expect_output({row_of(0) + output.pitch, bytes});
  // One row of a letterbox's padding stands for the others.
  const Channels channels = rows_.at(std::clamp<Row>(y, varied_.y - 1, varied_.y + varied_.height));
  if (is_planar) {
    for (int channel = 0; channel < shape.channels; ++channel) {
      if (channel > 0) {
        context_.prefetcher.expect_more_output({row_of(channel) + output.pitch, bytes});
      }
      write_exactly(row_of(channel), shape.width, bytes, short_row_.row(),
                    [&](u8* to) { write_channel(channels, channel, to); });
    }
    return;
  }
  u8* const apart[] = {channels_.row(0), channels_.row(1), channels_.row(2)};
  for (int channel = 0; channel < 3; ++channel) {
    write_channel(channels, channel, apart[channel]);
  }
  write_exactly(row_of(0), shape.width, bytes, short_row_.row(), [&](u8* to) {
    context_.kernels.join(element_type_, 3, apart, to, shape.width, context_.ahead());
  });
}

void TensorSink::write_channel(const Channels& channels, int channel, u8* to) {
  const Blend& blend = operation_.channels[channel];
  const auto weight =
      std::max_element(blend.weights.begin(), blend.weights.end()); // The others are 0.
  const bool is_half = element_type_ != SampleType::f32;
  const int width = operation_.shape.width;
  context_.kernels.to_floats(input_type_, {*weight, blend.offset},
                             channels[weight - blend.weights.begin()], is_half ? floats_.row() : to,
                             width, context_.ahead());
  if (is_half) {
    context_.kernels.to_halves(floats_.row(), to, width);
  }
}

} // namespace rowflow::detail::cpu
