#include "common/arithmetic.hpp"
#include "operators/statistics/statistic.hpp"

#include <array>
#include <limits>

namespace rowflow::detail {
namespace {

constexpr int kMaxBins = 65536;
constexpr double kLargestEdge = 1e6;

Bins bins_of(const Stage& stage, const ImageInfo& input) {
  const bool is_float = sample_type(input) == SampleType::f32;
  const std::optional<double> high = stage.optional_number("high");
  return {stage.integer("bins"), stage.number("low"),
          high.value_or(greatest_sample(input) + (is_float ? 0 : 1)), is_float && !high};
}

/// Why samples of `type` cannot be counted in these bins. Empty if they can.
std::string misfit(const Bins& bins, SampleType type) {
  if (!(bins.low < bins.high)) {
    return concat("low (", format_number(bins.low), ") must be less than high (",
                  format_number(bins.high), ')');
  }
  return type == SampleType::f32 || (is_whole(bins.low) && is_whole(bins.high))
             ? ""
             : "low and high must be integers, as the samples are";
}

std::optional<Format> histogram_format(const Stage& stage, Format input) {
  const SampleType type = layout_of(input).type;
  return misfit(bins_of(stage, {input}), type).empty() ? std::optional(input) : std::nullopt;
}

Reduction counting(const Bins& bins, const Rect& region) {
  Reduction counts;
  counts.region = region;
  counts.totals_per_channel = bins.count;
  counts.define = [bins](const RegionSamples& samples, std::uint64_t* totals) {
    for (int y = 0; y < samples.height(); ++y) {
      for (int x = 0; x < samples.width(); ++x) {
        if (const std::optional<int> bin = bins.of(samples(x, y))) {
          ++totals[*bin];
        }
      }
    }
  };
  counts.arithmetic = bins;
  return counts;
}

/// Its word has the number of holes, or for integers that of readings. An integer's bin is
/// compiled in, and the hole may change with an earlier stage's parameter.
Reduction counting_holes(double hole, const Rect& region, SampleType type) {
  if (type == SampleType::f32) {
    return counting({1, hole, std::nextafter(hole, std::numeric_limits<double>::infinity())},
                    region);
  }
  Reduction readings = channel_sums(region);
  readings.view = WithoutHoles{static_cast<float>(hole), 0, true};
  return readings;
}

StatisticDefinition define_histogram(const Stage& stage, const Value& image) {
  const ImageInfo& input = image.info;
  const Bins bins = bins_of(stage, input);
  if (const std::string reason = misfit(bins, sample_type(input)); !reason.empty()) {
    fail(ErrorCode::invalid_chain, reason);
  }
  const std::optional<double> saturate = stage.optional_number("saturate");
  const std::uint64_t cap =
      saturate ? static_cast<std::uint64_t>(*saturate) : std::numeric_limits<std::uint64_t>::max();

  StatisticDefinition statistic(stage, input);
  static_cast<Reduction&>(statistic) = counting(bins, statistic.region);
  const SampleType type = sample_type(input);
  if (image.hole) {
    statistic.more = {counting_holes(*image.hole, statistic.region, type)};
  }
  statistic.finish = [bins, cap, type,
                      bin_of_hole = image.hole ? bins.of(*image.hole) : std::nullopt,
                      width = std::uint64_t{1} * statistic.region.width](
                         const std::uint64_t* totals, int rows, ChannelResult& result) {
    result.integers.assign(totals, totals + bins.count);
    if (bin_of_hole) {
      const std::uint64_t counted = totals[bins.count];
      result.integers[*bin_of_hole] -= type == SampleType::f32 ? counted : width * rows - counted;
    }
    for (std::uint64_t& count : result.integers) {
      count = std::min(count, cap);
    }
    result.values.assign(result.integers.begin(), result.integers.end());
  };
  return statistic;
}

} // namespace

std::vector<Operator> histogram_operators() {
  return {statistic_operator(
      {"histogram",
       "Counts the samples in each of a number of equal bins",
       "histogram(bins=64)",
       Effect::none,
       {Parameter::integer("bins", 1, kMaxBins, "The number of bins").or_default("256"),
        Parameter::number("low", -kLargestEdge, kLargestEdge, "The least value counted")
            .or_default("0"),
        Parameter::number("high", -kLargestEdge, kLargestEdge,
                          "Values from this one up are not counted; auto counts up to white")
            .or_default("auto"),
        Parameter::integer("saturate", 1, std::numeric_limits<std::uint32_t>::max(),
                           "Where counts stop")
            .or_default("none")},
       nullptr,
       histogram_format},
      define_histogram)};
}

} // namespace rowflow::detail
