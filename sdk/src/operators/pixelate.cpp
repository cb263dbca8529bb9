#include "operators/authoring.hpp"
#include "operators/table.hpp"

namespace rowflow::detail {
namespace {

/// The sum of a block of 16-bit samples then fits 32 bits.
constexpr int kLargestBlock = 256;

Operation bind_pixelate(const Stage& stage, const ImageInfo& input) {
  PixelateOperation operation{stage.integer("block"), std::nullopt};
  if (const auto* rows = std::get_if<NumberRows>(&stage.value("regions"))) {
    operation.regions.emplace();
    for (const std::vector<double>& row : *rows) {
      const std::vector<int> whole(row.begin(), row.end());
      operation.regions->push_back({whole[0], whole[1], whole[2], whole[3]});
    }
  } else if (stage.word("regions") == "all") {
    operation.regions = {{0, 0, input.width, input.height}};
  }
  return operation;
}

} // namespace

Operator pixelate_operator() {
  Parameter regions = Parameter::rectangles(
      "regions", "Clipped to the frame; auto is those that come with each frame, or all of a frame "
                 "that comes with no list");
  regions.words = {"all"};
  return {"pixelate",
          "Gives each pixel of some regions the mean of its block, in chroma too",
          "pixelate(16, [40 20 200 120])",
          Effect::samples,
          {Parameter::integer("block", 2, kLargestBlock, "The side of a block").as_level(),
           regions.or_default("auto").as_level()},
          bind_pixelate};
}

} // namespace rowflow::detail
