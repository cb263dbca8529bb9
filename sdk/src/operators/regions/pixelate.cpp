#include "operators/authoring.hpp"

namespace rowflow::detail {
namespace {

/// The sum of a block of 16-bit samples then fits 32 bits.
constexpr int kLargestBlock = 256;

RegionList regions_to_hide(const Stage& stage, const Value& image) {
  const auto* rows = std::get_if<NumberRows>(&stage.value("regions"));
  if (rows == nullptr) {
    const std::string& word = stage.word("regions");
    const Rect all{0, 0, image.info.width, image.info.height};
    // A frame's regions cannot say where a face lies in a mix of differently placed images.
    if (image.is_mixed_up) {
      return {false, {all}};
    }
    return {word != "all", word == "attached" ? std::vector<Rect>() : std::vector{all}};
  }
  std::vector<Rect> listed;
  for (const std::vector<double>& row : *rows) {
    const std::vector<int> whole(row.begin(), row.end());
    listed.push_back({whole[0], whole[1], whole[2], whole[3]});
  }
  std::optional<Size> drawn_on = image.shown_input == 0U ? stage.anchor : std::nullopt;
  if (std::holds_alternative<NumberRows>(stage.value("size"))) {
    const std::vector<double> sides = stage.numbers("size");
    drawn_on = Size{static_cast<int>(sides[0]), static_cast<int>(sides[1])};
  }
  return {false, image.transform.redrawn(listed, drawn_on)};
}

const Value& lower_pixelate(Graph& graph, const Stage& stage, const Value& input) {
  return graph.add(BlockMeans{stage.integer("block"), regions_to_hide(stage, input)}, input);
}

} // namespace

std::vector<Operator> pixelate_operators() {
  Parameter regions = Parameter::rectangles(
      "regions", "What to hide. attached is the regions that come with each frame. auto is the "
                 "same, but hides the whole frame until regions are known to arrive");
  regions.words = {"all", "attached"};
  Operator pixelate{
      "pixelate",
      "Gives each pixel of some regions the mean of its block, in chroma too",
      "pixelate(16, [40 20 200 120])",
      Effect::samples,
      {Parameter::integer("block", 2, kLargestBlock, "The side of a block").adjustable(),
       regions.or_default("auto").adjustable(),
       Parameter::list("size", {2}, 1, kMaxSide,
                       "The width and height of the chain's input when the rectangles were "
                       "drawn. At another size they are scaled")
           .or_default("auto")},
      lower_pixelate};
  pixelate.hides_regions = true;
  return {pixelate};
}

} // namespace rowflow::detail
