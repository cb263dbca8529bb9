#include "operators/authoring.hpp"

namespace rowflow::detail {
namespace {

std::optional<Format> storage_format(const Stage& stage, Format input) {
  if (layout_of(input).family == Family::gray &&
      std::max(stage.numbers("mean").size(), stage.numbers("std").size()) > 1) {
    return std::nullopt;
  }
  return stage.word("type") == "f32" ? Format::grayf32 : Format::gray16;
}

/// Numbers that were meant as stored values would give a flat tensor.
void require_shares_of_white(const Stage& stage, const ImageInfo& input) {
  constexpr double kLargestShare = 2;

  for (const char* parameter : {"mean", "std"}) {
    for (const double number : stage.numbers(parameter)) {
      if (sample_type(input) != SampleType::f32 && std::abs(number) > kLargestShare) {
        fail(ErrorCode::invalid_chain, "mean and std are shares of white, and a ", parameter,
             " of ", format_number(number),
             " is far more than all of it. If they are stored values, divide both by ",
             std::abs(number) <= 255 ? 255 : Levels(input).peak, '.');
      }
    }
  }
}

NodeKind bind_tensor(const Stage& stage, const ImageInfo& input) {
  require_shares_of_white(stage, input);
  const int channels = layout_of(input.format).active_channels();
  const auto for_each_channel = [&](std::string_view parameter) {
    std::vector<double> numbers = stage.numbers(parameter);
    if (static_cast<int>(numbers.size()) > channels) {
      fail(ErrorCode::invalid_chain, "gray has one channel, so give one ", parameter,
           ", or put convert(rgb) first");
    }
    numbers.resize(channels, numbers.front());
    return numbers;
  };
  const std::vector<double> means = for_each_channel("mean");
  const std::vector<double> deviations = for_each_channel("std");

  ToTensor tensor{{stage.word("layout") == "chw" ? TensorLayout::chw : TensorLayout::hwc,
                   stage.word("type") == "f32" ? TensorType::f32 : TensorType::f16, channels,
                   input.width, input.height},
                  {}};
  const bool is_planar = tensor.shape.layout == TensorLayout::chw;
  if (channels * (is_planar ? input.height : input.width) > kMaxSide) {
    fail(ErrorCode::limit_exceeded, "its channels times its ", is_planar ? "height" : "width",
         " may be at most ", kMaxSide);
  }
  validate(tensor.storage());
  for (int channel = 0; channel < channels; ++channel) {
    Blend& blend = tensor.channels.emplace_back(Blend{
        std::vector<float>(channels), static_cast<float>(-means[channel] / deviations[channel])});
    blend.weights[stage.word("order") == "rgb" ? channel : channels - 1 - channel] =
        static_cast<float>(1 / (Levels(input).peak * deviations[channel]));
  }
  return tensor;
}

const Value& lower_tensor(Graph& graph, const Stage& stage, const Value& input) {
  const Value& full = in_full_range(graph, input);
  return graph.add(bind_tensor(stage, full.info), full);
}

} // namespace

std::vector<Operator> tensor_operators() {
  return {{"tensor",
           "Gives a network's input: (sample / white - mean) / std of RGB or gray. It comes last",
           "tensor([0.485 0.456 0.406], [0.229 0.224 0.225])",
           Effect::size,
           {Parameter::list("mean", {1, 3}, -1e3, 1e3,
                            "For all channels, or for each in the tensor's order")
                .or_default("0"),
            Parameter::list("std", {1, 3}, 1e-6, 1e3, "Likewise").or_default("1"),
            Parameter::choice("layout", {"chw", "hwc"}, "Planar or interleaved").or_default("chw"),
            Parameter::choice("type", {"f32", "f16"}, "Of the elements").or_default("f32"),
            Parameter::choice("order", {"rgb", "bgr"}, "Of the channels").or_default("rgb")},
           lower_tensor,
           storage_format}};
}

} // namespace rowflow::detail
