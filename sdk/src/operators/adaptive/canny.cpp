#include "operators/authoring.hpp"
#include "operators/table.hpp"

namespace rowflow::detail {
namespace {

constexpr GrayInput kBytesOfGray{SampleType::u8};
/// No gradient exceeds it.
constexpr double kSteepest = 8 * 255;

std::vector<Parameter> canny_parameters() {
  constexpr double kLargestLevel = 1e6;
  return {
      Parameter::number("low", 0, kLargestLevel,
                        "An edge goes on while abs(gx) + abs(gy) exceeds this")
          .adjustable(),
      Parameter::number("high", 0, kLargestLevel, "It must exceed this somewhere").adjustable()};
}

/// As in OpenCV, the two levels may come in either order.
Operation bind_ridges(const Stage& stage, const ImageInfo& input) {
  kBytesOfGray.require(input);
  const auto low = static_cast<int>(std::min(stage.number("low"), kSteepest));
  const auto high = static_cast<int>(std::min(stage.number("high"), kSteepest));
  return RidgeOperation{std::min(low, high), std::max(low, high)};
}

} // namespace

Operator canny_operator() {
  Operator canny{"canny",
                 "Draws thin, joined edges of 8-bit gray or luma; chroma becomes neutral",
                 "canny(50, 150)",
                 Effect::samples,
                 canny_parameters(),
                 [](const Stage& /*stage*/, const ImageInfo& /*input*/) { return EdgeOperation{}; },
                 [](const Stage& /*stage*/, Format input) { return kBytesOfGray.format(input); }};
  canny.prelude = [](const Stage& stage, const ImageInfo& /*input*/) {
    static const Operator suppress_non_maxima{
        "canny's suppress_non_maxima", "", "", Effect::none, canny_parameters(), bind_ridges};
    return std::optional(Stage{&suppress_non_maxima, stage.values});
  };
  return canny;
}

} // namespace rowflow::detail
