#pragma once

#include "operators/authoring.hpp"

// What the definitions of statistics have in common.

namespace rowflow::detail {

/// A reduction, and how the user reads its totals.
struct StatisticDefinition : Reduction {
  /// With the stage's region.
  StatisticDefinition(const Stage& stage, const ImageInfo& input);

  /// Further ones for a gray input, whose totals follow its own.
  std::vector<Reduction> more;

  /// Reads one channel's totals, which cover the first `rows` of the region.
  std::function<void(const std::uint64_t* totals, int rows, ChannelResult& result)> finish;
  /// In place of that, if the operator names its values: each one, of the first channel.
  std::vector<kernels::Field> fields;
};

/// One word for each channel of integer samples, with their sum.
Reduction channel_sums(const Rect& region);

/// Completes an operator with its lowering, and with the parameters that every statistic has.
Operator statistic_operator(Operator op, StatisticDefinition (*define)(const Stage&, const Value&),
                            std::vector<std::string> fields = {});

} // namespace rowflow::detail
