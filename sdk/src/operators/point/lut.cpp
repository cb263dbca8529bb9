#include "operators/authoring.hpp"
#include "operators/table_levels.hpp"

#include <algorithm>
#include <cstring>

namespace rowflow::detail {
namespace {

std::optional<Format> integer_format(const Stage& /*stage*/, Format input) {
  return layout_of(input).type != SampleType::f32 ? std::optional(input) : std::nullopt;
}

Table listed_table(const Stage& stage) {
  const auto& rows = std::get<NumberRows>(stage.value("table"));
  const auto [shortest, longest] = std::minmax_element(
      rows.begin(), rows.end(), [](const auto& a, const auto& b) { return a.size() < b.size(); });
  const bool is_even = shortest->size() == longest->size();
  return {stage.numbers("table"), is_even ? longest->size() : 1, {}, is_even ? 0 : longest->size()};
}

/// In the units of samples whose white is `white`.
ColorLookUp color_look_up(const ColorTable& table, double white) {
  constexpr float kFarOutside = 1e3; // Differences of entries must stay finite.
  kernels::ColorTableHeader header{{}, {}, table.size};
  for (int axis = 0; axis < 3; ++axis) {
    const double steps = (table.size - 1) / (table.domain_max.at(axis) - table.domain_min.at(axis));
    header.scale[axis] = static_cast<float>(steps / white);
    header.offset[axis] = static_cast<float>(-table.domain_min.at(axis) * steps);
  }
  std::vector<kernels::ColorEntry> entries(sizeof header / sizeof(kernels::ColorEntry));
  std::memcpy(entries.data(), &header, sizeof header);
  for (const std::array<float, 3>& colour : table.entries) {
    const auto sample = [&](int i) {
      return static_cast<float>(std::clamp(colour.at(i), -kFarOutside, kFarOutside) * white);
    };
    entries.push_back({{sample(0), sample(1), sample(2)}});
  }
  return {share(entries), table.is_cube};
}

/// YUV goes through RGB and back, since the format must be known before the file is read.
const Value& add_color_table(Graph& graph, const ColorTable& table, Resource* file,
                             const Value& input) {
  if (file == nullptr) {
    fail(ErrorCode::invalid_chain, "a table whose R, G and B differ must be in a file");
  }
  if (layout_of(input.info.format).family == Family::gray) {
    fail(ErrorCode::invalid_chain,
         "this table changes colours, and gray has none. Put convert(rgb) first, or use palette.");
  }
  const Value& rgb = in_full_range(graph, input);
  const double white = Levels(rgb.info).peak;
  const Value& graded = add_to_picture(
      graph,
      *file->derived<ColorLookUp>(concat(white), [&] { return color_look_up(table, white); }), rgb);
  return is_yuv(input.info)
             ? add_stages(graph,
                          concat("convert(", to_string(input.info.format),
                                 ", range=", is_limited(input.info) ? "limited" : "full", ')'),
                          graded)
             : graded;
}

const Value& lower_lut(Graph& graph, const Stage& stage, const Value& input) {
  const SampleType type = sample_type(input.info);
  if (type == SampleType::f32) {
    fail(ErrorCode::invalid_chain, "floats cannot be looked up. Put convert(gray16) first.");
  }
  const std::shared_ptr<Resource> file = stage.resource("table");
  const auto source =
      file ? table_file(*file) : std::make_shared<const TableFile>(listed_table(stage));
  auto meaning = look_up_table(*source, table_levels(input.info));
  if (const auto* colors = std::get_if<ColorTable>(&meaning)) {
    return add_color_table(graph, *colors, file.get(), input);
  }
  const auto table = std::make_shared<const std::vector<double>>(
      std::get<std::vector<double>>(std::move(meaning)));
  const auto entry = [table](Window in) { return (*table)[static_cast<std::size_t>(in())]; };
  return add_to_picture(graph, SampleFunction{per_sample(type, entry), Curve{}}, input);
}

} // namespace

std::vector<Operator> lut_operators() {
  return {
      Operator{"lut",
               "Replaces each sample, or each colour, with its entry in a table; not for floats",
               "lut(curve.txt)",
               Effect::samples,
               {Parameter::table("table",
                                 "An entry for each stored value, any number from 0 to 1, lines "
                                 "of index and value, or a .cube file")
                    .adjustable()},
               lower_lut,
               integer_format}
          .with(OnYuv{OnYuv::full_range_grays,
                      "On YUV a single curve works on luma alone. Whole numbers name stored "
                      "values, while a curve from 0 to 1 runs from black to white. A table of "
                      "colours goes through RGB."}),
  };
}

} // namespace rowflow::detail
