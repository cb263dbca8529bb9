#include "operators/authoring.hpp"
#include "operators/table_levels.hpp"

#include <algorithm>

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

const Value& add_color_table(Graph& /*graph*/, const ColorTable& table, const Value& /*input*/) {
  // TODO: Add the node that applies `table` to R, G and B here.
  fail(ErrorCode::invalid_chain, table.is_cube ? "a 3-D table" : "a table whose R, G and B differ",
       " cannot be applied yet");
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
    return add_color_table(graph, *colors, input);
  }
  const auto table = std::make_shared<const std::vector<double>>(
      std::get<std::vector<double>>(std::move(meaning)));
  const auto entry = [table](Window in) { return (*table)[static_cast<std::size_t>(in())]; };
  return graph.add(SampleFunction{per_sample(type, entry), Curve{}}, input);
}

} // namespace

std::vector<Operator> lut_operators() {
  return {
      {"lut",
       "Replaces each sample with its entry in a table; not for floats",
       "lut(curve.txt)",
       Effect::samples,
       {Parameter::table("table", "An entry for each stored value, any number from 0 to 1, lines "
                                  "of index and value, or a .cube file")
            .adjustable()},
       lower_lut,
       integer_format},
  };
}

} // namespace rowflow::detail
