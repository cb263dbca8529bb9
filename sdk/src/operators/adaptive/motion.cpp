#include "operators/authoring.hpp"
#include "operators/table.hpp"

namespace rowflow::detail {

Operator motion_operator() {
  static constexpr GrayInput kAnyGray{SampleType::f32};
  Operator motion{
      "motion",
      "Gives the distance of gray or luma from a running average of earlier frames; chroma "
      "becomes neutral",
      "motion(rate=0.1)",
      Effect::samples,
      {Parameter::number("rate", 0, 1, "Each frame's share in the average; 0 keeps the first frame")
           .or_default("0.05")
           .adjustable()},
      [](const Stage& stage, const ImageInfo& input) {
        kAnyGray.require(input);
        return MotionOperation{static_cast<float>(stage.number("rate"))};
      },
      [](const Stage& /*stage*/, Format input) { return kAnyGray.format(input); }};
  motion.remembers = [](const Stage& /*stage*/) { return true; };
  return motion;
}

} // namespace rowflow::detail
