#include "operators/statistics/statistic.hpp"

#include "operators/table.hpp"

namespace rowflow::detail {

TapOperation tap_of(const Stage& stage, const ImageInfo& input) {
  TapOperation tap;
  tap.name = stage.word("name");
  tap.region = stage.optional_rect("region").value_or(Rect{0, 0, input.width, input.height});
  require_inside(tap.region, input, "the region", ErrorCode::invalid_chain);
  return tap;
}

std::vector<Operator> statistic_operators() {
  std::vector<Operator> operators{histogram_operator(), measure_operator(), profile_operator(),
                                  focus_operator()};
  for (Operator& op : operators) {
    op.parameters.push_back(
        Parameter::text("name", "What the result is called").or_default(op.name));
    op.parameters.push_back(
        Parameter::rectangle("region", "The part of the frame to measure").or_default("all"));
  }
  return operators;
}

} // namespace rowflow::detail
