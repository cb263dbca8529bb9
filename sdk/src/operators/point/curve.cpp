// Functions of one sample that integers look up in a table.

#include "operators/authoring.hpp"

namespace rowflow::detail {
namespace {

NodeKind bind_gamma(const Stage& stage, const ImageInfo& input) {
  const SampleType type = sample_type(input);
  const double exponent = 1 / stage.number("value");
  const auto formula = [exponent, max = sample_max(type)](Window in) {
    return in() > 0 ? max * std::pow(in() / max, exponent) : 0;
  };
  return SampleFunction{per_sample(type, formula), Curve{static_cast<float>(exponent)}};
}

} // namespace

std::vector<Operator> curve_operators() {
  return {
      {"gamma",
       "Raises each sample, as a share of white, to the power of 1 / value",
       "gamma(2.2)",
       Effect::samples,
       {Parameter::number("value", 0.01, 100, "Above 1 brightens").adjustable()},
       one_node(bind_gamma)},
  };
}

} // namespace rowflow::detail
