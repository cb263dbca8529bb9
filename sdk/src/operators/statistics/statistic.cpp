#include "operators/statistics/statistic.hpp"

namespace rowflow::detail {

StatisticDefinition::StatisticDefinition(const Stage& stage, const ImageInfo& input) {
  region = stage.optional_rect("region").value_or(Rect{0, 0, input.width, input.height});
  require_inside(region, input, "the region", ErrorCode::invalid_chain);
}

Operator statistic_operator(Operator op,
                            StatisticDefinition (*define)(const Stage&, const ImageInfo&)) {
  op.parameters.push_back(Parameter::text("name", "What the result is called").or_default(op.name));
  op.parameters.push_back(
      Parameter::rectangle("region", "The part of the frame to measure").or_default("all"));
  op.lower = [define](Graph& graph, const Stage& stage, const Value& input) -> const Value& {
    const StatisticDefinition statistic = define(stage, input.info);
    const Value& totals = graph.add(static_cast<const Reduction&>(statistic), input);
    const auto read = [finish = statistic.finish, region = statistic.region,
                       first = totals.first_word,
                       each = statistic.totals_per_channel](const std::uint64_t* words, int rows,
                                                            int channel, ChannelResult& result) {
      finish(words + first + channel * each, std::clamp(rows - region.y, 0, region.height), result);
    };
    graph.report(
        {{stage.word("name"), std::string(stage.op->name), statistic.fields, totals.is_exact},
         layout_of(input.info.format).active_channels(),
         read},
        &totals);
    return input;
  };
  return op;
}

} // namespace rowflow::detail
