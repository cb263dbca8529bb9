#include "operators/authoring.hpp"

namespace rowflow::detail {
namespace {

bool can_hold(const Stage& stage, Format format) {
  const double value = stage.number("value");
  const SampleType type = layout_of(format).type;
  return type == SampleType::f32 || (is_whole(value) && value >= 0 && value <= sample_max(type));
}

std::optional<Format> holes_format(const Stage& stage, Format input) {
  return layout_of(input).family == Family::gray && can_hold(stage, input) ? std::optional(input)
                                                                           : std::nullopt;
}

const Value& lower_holes(Graph& graph, const Stage& stage, const Value& input) {
  if (layout_of(input.info.format).family != Family::gray) {
    fail(ErrorCode::invalid_chain, "it needs gray. Put gray first.");
  }
  if (!can_hold(stage, input.info.format)) {
    fail(ErrorCode::invalid_chain, "no sample has that value. They are integers from 0 to ",
         sample_max(sample_type(input.info)), '.');
  }
  Value& marked = graph.amend(graph.add(Copy{}, input));
  marked.hole = static_cast<float>(stage.number("value"));
  return marked;
}

} // namespace

std::vector<Operator> holes_operators() {
  constexpr double kLargest = 1e38;
  return {{"holes",
           "Says that a value of gray is no reading. Later statistics, tone curves, median, "
           "resizes and maps leave it out, and palette shows it black",
           "holes",
           Effect::none,
           {Parameter::number("value", -kLargest, kLargest, "The value. In floats, NaN is one too")
                .or_default("0")},
           lower_holes,
           holes_format}};
}

} // namespace rowflow::detail
