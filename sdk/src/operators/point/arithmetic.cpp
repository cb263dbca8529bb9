#include "operators/authoring.hpp"

namespace rowflow::detail {
namespace {

/// Far past any sample, and small enough that single precision keeps `gain` within 1.
constexpr double kLargestLevel = 1e6;

Parameter adjustable_number(std::string_view name, std::string_view help) {
  return Parameter::number(name, -kLargestLevel, kLargestLevel, help).adjustable();
}

NodeKind bind_add(const Stage& stage, const ImageInfo& input) {
  return add_function(stage.number("value") * Levels(input).scale(), sample_type(input));
}

SampleFilter bind_gain(const Stage& stage, const ImageInfo& input) {
  const Levels levels(input);
  const double factor = stage.number("factor");
  const double offset = levels.black * (1 - factor) + stage.number("offset") * levels.scale();
  return {{gain_function(factor, offset, sample_type(input))}, {chroma_gain(factor, input)}};
}

SampleFilter bind_invert(const Stage& /*stage*/, const ImageInfo& input) {
  const auto subtract_from = [type = sample_type(input)](double sum) {
    return SampleFunction{per_sample(type, [sum](Window in) { return sum - in(); }),
                          Linear{-1, static_cast<float>(sum), 0, Linear::negative}};
  };
  const Levels levels(input);
  return {{subtract_from(levels.black + levels.white)}, {subtract_from(2 * levels.neutral)}};
}

bool is_within_reach(const Stage& stage, const ImageInfo& input) {
  return sample_type(input) == SampleType::f32 ||
         stage.number("level") < greatest_sample(input) + 1;
}

std::optional<Format> threshold_format(const Stage& stage, Format input) {
  return is_within_reach(stage, {input}) ? std::optional(input) : std::nullopt;
}

NodeKind bind_threshold(const Stage& stage, const ImageInfo& input) {
  if (!is_within_reach(stage, input)) {
    fail(ErrorCode::invalid_chain, "its samples are at most ", greatest_sample(input),
         ", so none could exceed this level. Lower it, or feed the chain deeper samples.");
  }
  const SampleType type = sample_type(input);
  const Threshold threshold{stage.number("level"), stage.flag("invert")};
  const auto formula = [threshold, max = sample_max(type)](Window in) {
    return (in() > threshold.level) != threshold.invert ? max : 0;
  };
  SampleFunction function{per_sample(type, formula), threshold};
  function.makes_new_levels = true;
  return function;
}

} // namespace

std::vector<Operator> arithmetic_operators() {
  constexpr std::string_view kClipsLuma =
      "YUV clips luma where RGB clips each channel, so what passes white or black keeps a tint.";
  return {
      Operator{"add",
               "Brightens or darkens by adding a value",
               "add(20)",
               Effect::samples,
               {adjustable_number("value", "What is added, as in full range; negative darkens")},
               one_node(bind_add)}
          .with(OnYuv{OnYuv::any_picture, kClipsLuma}),
      // A gain multiplies the rounding of YUV too.
      Operator{"gain",
               "Multiplies brightness and colour, from black up, then adds an offset",
               "gain(1.5, offset=-20)",
               Effect::samples,
               {adjustable_number("factor", "The multiplier"),
                adjustable_number("offset", "Added afterwards, as in full range").or_default("0")},
               one_node(bind_gain)}
          .with(OnYuv{OnYuv::any_picture, kClipsLuma, 6}),
      {"invert",
       "Gives the negative: black and white change places, and each colour becomes its opposite",
       "invert",
       Effect::samples,
       {},
       one_node(bind_invert)},
      Operator{"threshold",
               "Gives white above a level and black elsewhere; chroma becomes neutral",
               "threshold(40)",
               Effect::samples,
               {adjustable_number("level", "Samples whose stored value is greater become white"),
                Parameter::flag("invert", "Swap black and white")},
               one_node(bind_threshold),
               threshold_format}
          .with(OnYuv{OnYuv::full_range_grays,
                      "On YUV the level names stored luma, which runs from 16 to 235 in limited "
                      "range. The result is a gray picture in full range."}),
  };
}

} // namespace rowflow::detail
