#include "operators/authoring.hpp"

namespace rowflow::detail {
namespace {

/// Far past any sample, and small enough that single precision keeps `gain` within 1.
constexpr double kLargestLevel = 1e6;

Parameter adjustable_number(std::string_view name, std::string_view help) {
  return Parameter::number(name, -kLargestLevel, kLargestLevel, help).adjustable();
}

NodeKind bind_add(const Stage& stage, const ImageInfo& input) {
  const SampleType type = sample_type(input);
  const double max = sample_max(type);
  double value = stage.number("value");
  if (type != SampleType::f32) {
    value = std::clamp(std::floor(value + 0.5), -max, max);
  }
  return SampleFunction{per_sample(type, [value](Window in) { return in() + value; }),
                        Linear{1, static_cast<float>(value), 0, Linear::offset_only}};
}

/// Every back end does exactly this, in single precision: a multiply, an add, and for integers a
/// floor. The half that makes the floor a rounding is part of the offset.
NodeKind bind_gain(const Stage& stage, const ImageInfo& input) {
  const SampleType type = sample_type(input);
  const bool rounds = type != SampleType::f32;
  const auto factor = static_cast<float>(stage.number("factor"));
  const auto offset = static_cast<float>(stage.number("offset") + (rounds ? 0.5 : 0));
  const auto formula = [=](Window in) {
    const float result = static_cast<float>(in()) * factor + offset;
    return rounds ? std::floor(result) : result;
  };
  return SampleFunction{per_sample(type, formula), Linear{factor, offset}};
}

NodeKind bind_invert(const Stage& /*stage*/, const ImageInfo& input) {
  const SampleType type = sample_type(input);
  return SampleFunction{
      per_sample(type, [max = sample_max(type)](Window in) { return max - in(); }),
      Linear{-1, static_cast<float>(sample_max(type)), 0, Linear::negative}};
}

NodeKind bind_threshold(const Stage& stage, const ImageInfo& input) {
  const SampleType type = sample_type(input);
  const Threshold threshold{stage.number("level"), stage.flag("invert")};
  const auto formula = [threshold, max = sample_max(type)](Window in) {
    return (in() > threshold.level) != threshold.invert ? max : 0;
  };
  SampleFunction function{per_sample(type, formula), threshold};
  function.neutralises_chroma = true;
  return function;
}

} // namespace

std::vector<Operator> arithmetic_operators() {
  return {
      {"add",
       "Adds a value to each sample",
       "add(20)",
       Effect::samples,
       {adjustable_number("value", "What is added; negative darkens")},
       one_node(bind_add)},
      {"gain",
       "Multiplies each sample, then adds an offset",
       "gain(1.5, offset=-20)",
       Effect::samples,
       {adjustable_number("factor", "The multiplier"),
        adjustable_number("offset", "Added afterwards").or_default("0")},
       one_node(bind_gain)},
      {"invert",
       "Gives the negative: the largest value minus the sample",
       "invert",
       Effect::samples,
       {},
       one_node(bind_invert)},
      {"threshold",
       "Gives white above a level and black elsewhere; chroma becomes neutral",
       "threshold(40)",
       Effect::samples,
       {adjustable_number("level", "Samples greater than this become white"),
        Parameter::flag("invert", "Swap black and white")},
       one_node(bind_threshold)},
  };
}

} // namespace rowflow::detail
