#include "operators/authoring.hpp"

namespace rowflow::detail {
namespace {

SampleFunction power_function(double exponent, SampleType type, double black, double span) {
  const auto formula = [=](Window in) {
    const double lit = in() - black;
    return lit > 0 ? black + span * std::pow(lit / span, exponent) : black > 0 ? in() : 0;
  };
  return {per_sample(type, formula), Curve{static_cast<float>(exponent)}};
}

SampleFilter bind_gamma(const Stage& stage, const ImageInfo& input) {
  const SampleType type = sample_type(input);
  const double exponent = 1 / stage.number("value");
  const Levels levels(input);
  if (type != SampleType::f32 || !is_limited(input)) {
    return {{power_function(exponent, type, levels.black, levels.span())}};
  }
  // Floats have no table, and their power runs from 0 to 1.
  return {{gain_function(1 / levels.span(), -levels.black / levels.span(), type),
           power_function(exponent, type, 0, 1), gain_function(levels.span(), levels.black, type)}};
}

} // namespace

std::vector<Operator> curve_operators() {
  return {
      Operator{"gamma",
               "Raises each sample, as a share of the way from black to white, to the power of 1 / "
               "value",
               "gamma(2.2)",
               Effect::samples,
               {Parameter::number("value", 0.01, 100, "Above 1 brightens").adjustable()},
               one_node(bind_gamma)}
          .with(OnYuv{OnYuv::grays, "On YUV it bends luma and keeps chroma. When it brightens, "
                                    "pure colours come out lighter than on RGB, and pale ones "
                                    "stronger. For RGB's colours, put convert(rgb) first."}),
  };
}

} // namespace rowflow::detail
