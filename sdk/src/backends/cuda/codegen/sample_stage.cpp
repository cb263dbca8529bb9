#include "backends/cuda/budget.hpp"
#include "backends/cuda/codegen/device_stage.hpp"
#include "backends/cuda/codegen/window_stage.hpp"
#include "common/overloads.hpp"

#include <limits>

namespace rowflow::detail::cuda {
namespace {

DeviceStage linear_stage(const Linear& line, SampleType type) {
  const auto named = [type](std::string_view name) { return instantiate(name, device_name(type)); };
  switch (line.form) {
  case Linear::offset_only:
    return {"point", named("Add"), {sample_bits(line.offset, type)}};
  case Linear::negative:
    return {"point", named("SubtractFrom"), {sample_bits(line.offset, type)}};
  case Linear::shifted_gain:
    return {"point",
            named("ShiftAndGain"),
            {bits_of(line.factor), bits_of(line.offset), static_cast<std::uint32_t>(line.shift)}};
  case Linear::gain:
    break;
  }
  return {"point", named("Gain"), {bits_of(line.factor), bits_of(line.offset)}};
}

/// A floored root exceeds the level exactly when its square reaches (level + 1)^2. A root that
/// saturates never exceeds 255.
DeviceStage sobel_above(const Threshold& threshold) {
  const int least_root = threshold.integer_level(SampleType::u8) + 1;
  const float least_square = least_root > sample_max(SampleType::u8)
                                 ? std::numeric_limits<float>::max()
                                 : static_cast<float>(least_root * least_root);
  return {"gradient", instantiate("SobelAbove", threshold.invert), {bits_of(least_square)}};
}

} // namespace

DeviceStage sample_stage(const Node& node, Orientation way) {
  const SampleFunction& function = *node.function();
  const SampleType type = node.input_layout().type;
  const std::string_view sample = device_name(type);
  const Overloads stage_of{
      [&](const Linear& line) { return linear_stage(line, type); },
      [&](const Curve& curve) {
        return type == SampleType::f32
                   ? DeviceStage{"point", "Power", {bits_of(curve.exponent.value())}}
                   : DeviceStage{"point",
                                 instantiate("LookUp", sample),
                                 {},
                                 tabulate(function.define, type)};
      },
      [](AtMost limit) {
        return DeviceStage{"point", "AtMost", {static_cast<std::uint32_t>(limit.greatest)}};
      },
      [&](const Threshold& threshold) {
        return DeviceStage{"point",
                           instantiate("Threshold", sample, threshold.invert),
                           {type == SampleType::f32 ? bits_of(threshold.float_level())
                                                    : threshold.integer_level(type)}};
      },
      [&](const WeightedSum& /*sum*/) { return mask_stage(node, way); },
      [&](const Gradient& gradient) {
        return gradient.threshold
                   ? sobel_above(*gradient.threshold)
                   : DeviceStage{"gradient",
                                 instantiate(gradient.is_l1 ? "SobelL1" : "SobelL2", sample)};
      },
      [&](Rank /*rank*/) { return rank_stage(node); },
      [&](MedianOfReadings /*median*/) { return rank_stage(node); },
      [&](const ShapedExtreme& /*shape*/) { return rank_stage(node); },
      [&](const Bilateral& /*filter*/) { return bilateral_stage(node, way); },
      [&](Identity /*identity*/) { return wide_stage(node); },
      [](const UserCall& /*call*/) { return DeviceStage{}; }};
  return is_wide(node) ? wide_stage(node) : std::visit(stage_of, function.arithmetic);
}

} // namespace rowflow::detail::cuda
