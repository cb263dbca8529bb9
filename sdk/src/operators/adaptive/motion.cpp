#include "operators/authoring.hpp"

namespace rowflow::detail {

std::vector<Operator> motion_operators() {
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
      one_node([](const Stage& stage, const ImageInfo& input) {
        kAnyGray.require(input);
        return RunningAverage{static_cast<float>(stage.number("rate"))};
      }),
      [](const Stage& /*stage*/, Format input) { return kAnyGray.format(input); }};
  motion.remembers = [](const Stage& /*stage*/) { return true; };
  motion.on_yuv = kStrengthOfLuma;
  return {motion};
}

} // namespace rowflow::detail
