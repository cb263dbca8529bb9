#include "operators/authoring.hpp"
#include "operators/color/palette_data.hpp"

#include <array>
#include <charconv>

namespace rowflow::detail {
namespace {

constexpr GrayInput kIndexable{SampleType::u16};

ColorMap colours_for(const Stage& stage, const ImageInfo& input) {
  const NamedPalette& palette =
      *std::find_if(std::begin(kPalettes), std::end(kPalettes),
                    [&](const NamedPalette& one) { return one.name == stage.word("colors"); });
  const int white = sample_max(sample_type(input));
  const int black = is_limited(input) ? white / 255 * 16 : 0;
  const int span = is_limited(input) ? white / 255 * 219 : white;
  std::array<std::uint8_t, std::size_t{3} * 256> rgb{};
  for (std::size_t i = 0; i < rgb.size(); ++i) {
    const char* digits = &palette.colours[2 * i];
    std::from_chars(digits, digits + 2, rgb[i], 16);
  }
  std::vector<std::uint8_t> colours(std::size_t{4} * (white + 1));
  for (int level = 0; level <= white; ++level) {
    const int index = (510 * std::clamp(level - black, 0, span) + span) / (2 * span);
    std::copy_n(&rgb[3 * index], 3, &colours[4 * level]);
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
           {Parameter::choice("colors", names, "The palette")},
           lower_palette,
           [](const Stage& /*stage*/, Format input) {
             return kIndexable.format(input) ? std::optional(Format::rgb) : std::nullopt;
           }}};
}

} // namespace rowflow::detail
