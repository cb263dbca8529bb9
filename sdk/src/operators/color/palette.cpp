#include "operators/authoring.hpp"
#include "operators/color/palette_data.hpp"
#include "operators/table_levels.hpp"

#include <array>
#include <charconv>

namespace rowflow::detail {
namespace {

constexpr GrayInput kIndexable{SampleType::u16};

using PaletteColors = std::vector<std::array<std::uint8_t, 3>>;

PaletteColors colours_named(const Stage& stage) {
  const auto* palette =
      std::find_if(std::begin(kPalettes), std::end(kPalettes),
                   [&](const NamedPalette& one) { return one.name == stage.word("colors"); });
  if (palette == std::end(kPalettes)) {
    return palette_colors(*table_file(*stage.resource("colors")));
  }
  PaletteColors rgb(256);
  for (std::size_t i = 0; i < 3 * rgb.size(); ++i) {
    const char* digits = &palette->colours[2 * i];
    std::from_chars(digits, digits + 2, rgb[i / 3][i % 3], 16);
  }
  return rgb;
}

ColorMap colours_for(const Stage& stage, const ImageInfo& input) {
  const PaletteColors rgb = colours_named(stage);
  const TableLevels levels = table_levels(input);
  const int span = levels.white - levels.black;
  std::vector<std::uint8_t> colours(std::size_t{4} * (levels.max + 1));
  for (int level = 0; level <= levels.max; ++level) {
    const std::uint64_t step = std::clamp(level - levels.black, 0, span);
    const auto& colour = rgb[(2 * (rgb.size() - 1) * step + span) / (2 * span)];
    std::copy(colour.begin(), colour.end(), &colours[4 * level]);
  }
  return {share(colours)};
}

const Value& lower_palette(Graph& graph, const Stage& stage, const Value& input) {
  kIndexable.require(input.info);
  const Value& gray = is_yuv(input.info) ? add_stages(graph, "gray", input) : input;
  return graph.add(colours_for(stage, gray.info), gray);
}

} // namespace

std::vector<Operator> palette_operators() {
  std::vector<std::string_view> names;
  for (const NamedPalette& palette : kPalettes) {
    names.push_back(palette.name);
  }
  return {{"palette",
           "From gray or luma to false colours in rgb, by the frame's own range",
           "palette(inferno)",
           Effect::samples,
           {Parameter::choice("colors", names, "The palette, or a file of colours").or_file()},
           lower_palette,
           [](const Stage& /*stage*/, Format input) {
             return kIndexable.format(input) ? std::optional(Format::rgb) : std::nullopt;
           }}};
}

} // namespace rowflow::detail
