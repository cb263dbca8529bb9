#include "operators/authoring.hpp"
#include "operators/table.hpp"

namespace rowflow::detail {
namespace {

/// Far past any sample, and small enough that single precision keeps `gain` within 1.
constexpr double kLargestLevel = 1e6;

Parameter level(std::string_view name, std::string_view help) {
  return Parameter::number(name, -kLargestLevel, kLargestLevel, help).adjustable();
}

Operation bind_add(const Stage& stage, const ImageInfo& input) {
  const SampleType type = sample_type(input);
  const double max = sample_max(type);
  double value = stage.number("value");
  std::uint32_t argument = bits_of(static_cast<float>(value));
  if (type != SampleType::f32) {
    value = std::clamp(std::floor(value + 0.5), -max, max);
    argument = static_cast<int>(value);
  }
  return SampleOperation{per_sample(type, [value](Window in) { return in() + value; }),
                         Linear{1, static_cast<float>(value)},
                         symmetric({instantiate("Add", device_name(type)), {argument}})};
}

/// Every back end does exactly this, in single precision: a multiply, an add, and for integers a
/// floor. The half that makes the floor a rounding is part of the offset.
Operation bind_gain(const Stage& stage, const ImageInfo& input) {
  const SampleType type = sample_type(input);
  const bool rounds = type != SampleType::f32;
  const auto factor = static_cast<float>(stage.number("factor"));
  const auto offset = static_cast<float>(stage.number("offset") + (rounds ? 0.5 : 0));
  const auto formula = [=](Window in) {
    const float result = static_cast<float>(in()) * factor + offset;
    return rounds ? std::floor(result) : result;
  };
  return SampleOperation{
      per_sample(type, formula), Linear{factor, offset},
      symmetric({instantiate("Gain", device_name(type)), {bits_of(factor), bits_of(offset)}})};
}

Operation bind_invert(const Stage& /*stage*/, const ImageInfo& input) {
  const SampleType type = sample_type(input);
  return SampleOperation{
      per_sample(type, [max = sample_max(type)](Window in) { return max - in(); }),
      Linear{-1, static_cast<float>(sample_max(type))},
      symmetric({instantiate("Invert", device_name(type))})};
}

Operation bind_threshold(const Stage& stage, const ImageInfo& input) {
  const SampleType type = sample_type(input);
  const Cut cut{stage.number("level"), stage.flag("invert")};
  const std::uint32_t argument =
      type == SampleType::f32 ? bits_of(float_level(cut.level)) : integer_level(cut.level, type);
  const auto formula = [cut, max = sample_max(type)](Window in) {
    return (in() > cut.level) != cut.invert ? max : 0;
  };
  SampleOperation operation{
      per_sample(type, formula), cut,
      symmetric({instantiate("Threshold", device_name(type), cut.invert), {argument}})};
  operation.neutralises_chroma = true;
  return operation;
}

} // namespace

std::vector<Operator> point_operators() {
  return {
      {"add",
       "Adds a value to each sample",
       "add(20)",
       Effect::samples,
       {level("value", "What is added; negative darkens")},
       bind_add},
      {"gain",
       "Multiplies each sample, then adds an offset",
       "gain(1.5, offset=-20)",
       Effect::samples,
       {level("factor", "The multiplier"), level("offset", "Added afterwards").or_default("0")},
       bind_gain},
      {"invert",
       "Gives the negative: the largest value minus the sample",
       "invert",
       Effect::samples,
       {},
       bind_invert},
      {"threshold",
       "Gives white above a level and black elsewhere; chroma becomes neutral",
       "threshold(40)",
       Effect::samples,
       {level("level", "Samples greater than this become white"),
        Parameter::flag("invert", "Swap black and white")},
       bind_threshold},
  };
}

} // namespace rowflow::detail
