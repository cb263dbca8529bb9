#include "operators/authoring.hpp"
#include "operators/table.hpp"

namespace rowflow::detail {
namespace {

/// The sum of a block of 16-bit samples then fits 32 bits.
constexpr int kLargestBlock = 256;

Operation bind_pixelate(const Stage& stage, const ImageInfo& input) {
  PixelateOperation operation{stage.integer("block")};
  const auto* rows = std::get_if<NumberRows>(&stage.value("regions"));
  if (rows == nullptr) {
    operation.takes_frame_regions = stage.word("regions") != "all";
    if (stage.word("regions") != "attached") {
      operation.regions = {{0, 0, input.width, input.height}};
    }
    return operation;
  }
  for (const std::vector<double>& row : *rows) {
    const std::vector<int> whole(row.begin(), row.end());
    operation.regions.push_back({whole[0], whole[1], whole[2], whole[3]});
  }
  operation.is_listed = true;
  operation.drawn_on = stage.anchor;
  if (std::holds_alternative<NumberRows>(stage.value("size"))) {
    const std::vector<double> sides = stage.numbers("size");
    operation.drawn_on = Size{static_cast<int>(sides[0]), static_cast<int>(sides[1])};
  }
  return operation;
}

} // namespace

Operator pixelate_operator() {
  Parameter regions = Parameter::rectangles(
      "regions", "What to hide. attached is the regions that come with each frame. auto is the "
                 "same, but hides the whole frame until regions are known to arrive");
  regions.words = {"all", "attached"};
  return {"pixelate",
          "Gives each pixel of some regions the mean of its block, in chroma too",
          "pixelate(16, [40 20 200 120])",
          Effect::samples,
          {Parameter::integer("block", 2, kLargestBlock, "The side of a block").adjustable(),
           regions.or_default("auto").adjustable(),
           Parameter::list("size", {2}, 1, kMaxSide,
                           "The width and height of the chain's input when the rectangles were "
                           "drawn. At another size they are scaled")
               .or_default("auto")},
          bind_pixelate};
}

} // namespace rowflow::detail
