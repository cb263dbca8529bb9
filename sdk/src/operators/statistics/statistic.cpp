#include "operators/statistics/statistic.hpp"

namespace rowflow::detail {

StatisticDefinition::StatisticDefinition(const Stage& stage, const ImageInfo& input) {
  region = stage.optional_rect("region").value_or(Rect{0, 0, input.width, input.height});
  require_inside(region, input, "the region", ErrorCode::invalid_chain);
}

Reduction channel_sums(const Rect& region) {
  Reduction sums;
  sums.region = region;
  sums.totals_per_channel = 1;
  sums.define = [](const RegionSamples& samples, std::uint64_t* sum) {
    for (int y = 0; y < samples.height(); ++y) {
      for (int x = 0; x < samples.width(); ++x) {
        *sum += static_cast<std::uint64_t>(samples(x, y));
      }
    }
  };
  sums.arithmetic = LineSums{LineSums::region, [](int /*line*/, double row, std::uint64_t* sum) {
                               *sum += static_cast<std::uint64_t>(row);
                             }};
  return sums;
}

Operator statistic_operator(Operator op, StatisticDefinition (*define)(const Stage&, const Value&),
                            std::vector<std::string> fields) {
  op.fields = std::move(fields);
  op.parameters.push_back(Parameter::text("name", "What the result is called").or_default(op.name));
  op.parameters.push_back(
      Parameter::rectangle("region", "The part of the frame to measure").or_default("all"));
  op.lower = [define](Graph& graph, const Stage& stage, const Value& input) -> const Value& {
    StatisticDefinition statistic = define(stage, input);
    if (!statistic.fields.empty()) {
      statistic.finish = [fields = statistic.fields, width = statistic.region.width](
                             const std::uint64_t* words, int rows, ChannelResult& result) {
        result.values.clear();
        for (kernels::Field field : fields) {
          field.pixels = width * rows;
          result.values.push_back(field.of<HostMaths>(words));
        }
      };
    }
    const Value& totals = graph.add(static_cast<const Reduction&>(statistic), input);
    for (const Reduction& reduction : statistic.more) {
      graph.amend(graph.add(reduction, input)).is_reported = true;
    }
    const auto read = [finish = statistic.finish, region = statistic.region,
                       first = totals.first_word,
                       each = statistic.totals_per_channel](const std::uint64_t* words, int rows,
                                                            int channel, ChannelResult& result) {
      finish(words + first + channel * each, std::clamp(rows - region.y, 0, region.height), result);
    };
    Report report{
        {stage.word("name"), std::string(stage.op->name), stage.op->fields, totals.is_exact},
        layout_of(input.info.format).active_channels(),
        read};
    for (int channel = 0; channel < report.channels; ++channel) {
      for (kernels::Field field : statistic.fields) {
        field.first_word = channel * statistic.totals_per_channel;
        field.pixels = statistic.region.width * statistic.region.height;
        report.fields.push_back(field);
      }
    }
    graph.report(std::move(report), &totals);
    return input;
  };
  return op;
}

} // namespace rowflow::detail
