#include "operators/authoring.hpp"
#include "resources/text_file.hpp"

#include <algorithm>

namespace rowflow::detail {
namespace {

std::optional<Format> integer_format(const Stage& /*stage*/, Format input) {
  return layout_of(input).type != SampleType::f32 ? std::optional(input) : std::nullopt;
}

NodeKind bind_lut(const Stage& stage, const ImageInfo& input) {
  const SampleType type = sample_type(input);
  if (type == SampleType::f32) {
    fail(ErrorCode::invalid_chain, "floats cannot be looked up. Put convert(gray16) first.");
  }
  const std::shared_ptr<Resource> file = stage.resource("table");
  const auto table =
      file ? file->derived<std::vector<double>>(
                 "", [bytes = file->bytes(Contents::text)] { return parse_table(*bytes); })
           : std::make_shared<const std::vector<double>>(stage.numbers("table"));
  const int max = sample_max(type);
  if (table->size() != max + std::size_t{1}) {
    fail(ErrorCode::invalid_chain, "the table has ", table->size(), " entries, and ",
         8 * sample_size(type), "-bit samples need ", max + 1);
  }
  const auto wrong = std::find_if(table->begin(), table->end(),
                                  [max](double entry) { return !(entry >= 0 && entry <= max); });
  if (wrong != table->end()) {
    fail(ErrorCode::invalid_chain, "the table's entry for ", wrong - table->begin(), " is ",
         format_number(*wrong), "; entries must be from 0 to ", max);
  }
  const auto entry = [table](Window in) { return (*table)[static_cast<std::size_t>(in())]; };
  return SampleFunction{per_sample(type, entry), Curve{}};
}

} // namespace

std::vector<Operator> lut_operators() {
  return {
      {"lut",
       "Replaces each sample with its entry in a table; not for floats",
       "lut(curve.txt)",
       Effect::samples,
       {Parameter::table("table", "256 entries for 8-bit samples, and 65536 for 16-bit")
            .adjustable()},
       one_node(bind_lut),
       integer_format},
  };
}

} // namespace rowflow::detail
