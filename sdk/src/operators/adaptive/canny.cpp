#include "operators/authoring.hpp"

namespace rowflow::detail {
namespace {

constexpr GrayInput kBytesOfGray{SampleType::u8};
/// No gradient exceeds it.
constexpr double kSteepest = 8 * 255;

/// As in OpenCV, the two levels may come in either order.
const Value& lower_canny(Graph& graph, const Stage& stage, const Value& input) {
  kBytesOfGray.require(input.info);
  const auto low = static_cast<int>(std::min(stage.number("low"), kSteepest));
  const auto high = static_cast<int>(std::min(stage.number("high"), kSteepest));
  const Value& peaks =
      graph.add(SuppressNonMaxima{std::min(low, high), std::max(low, high)}, input);
  return graph.add(DrawBitmap{}, graph.add(LinkEdges{}, peaks));
}

} // namespace

std::vector<Operator> canny_operators() {
  constexpr double kLargest = 1e6;
  return {Operator{
      "canny",
      "Draws thin, joined edges of 8-bit gray or luma; chroma becomes neutral",
      "canny(50, 150)",
      Effect::samples,
      {Parameter::number("low", 0, kLargest, "An edge goes on while abs(gx) + abs(gy) exceeds this")
           .adjustable(),
       Parameter::number("high", 0, kLargest, "It must exceed this somewhere").adjustable()},
      lower_canny,
      [](const Stage& /*stage*/, Format input) {
        return kBytesOfGray.format(input);
      }}.with(kStrengthOfLuma)};
}

} // namespace rowflow::detail
