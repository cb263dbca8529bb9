#include "operators/statistics/statistic.hpp"
#include "operators/statistics/sums.hpp"

#include <limits>

namespace rowflow::detail {
namespace {

using kernels::kComplementOfLeast;
using kernels::kGreatest;
using kernels::kNonzero;
using kernels::kSum;
using kernels::kSumOfSquares;

/// The definition, and the layout of one channel's totals.
class Measure {
public:
  explicit Measure(SampleType type) : sums_{type == SampleType::f32} {}

  [[nodiscard]] int words() const { return word_of(kernels::kMeasureSums); }

  void gather(const RegionSamples& samples, std::uint64_t* totals) const {
    for (int y = 0; y < samples.height(); ++y) {
      constexpr double kInfinity = std::numeric_limits<double>::infinity();
      RowSummary row{kInfinity, -kInfinity, 0, 0, 0};
      for (int x = 0; x < samples.width(); ++x) {
        const double sample = samples(x, y);
        row.least = std::fmin(row.least, sample);
        row.greatest = std::fmax(row.greatest, sample);
        row.sum += sample;
        row.sum_of_squares += sample * sample;
        row.nonzero += sample != 0 ? 1 : 0;
      }
      add(row, totals);
    }
  }

  void add(const RowSummary& row, std::uint64_t* totals) const {
    if (row.least <= row.greatest) {
      totals[kComplementOfLeast] =
          std::max<std::uint64_t>(totals[kComplementOfLeast], ~key_of(row.least));
      totals[kGreatest] = std::max<std::uint64_t>(totals[kGreatest], key_of(row.greatest));
    }
    sums_.add(totals + word_of(kSum), row.sum);
    sums_.add(totals + word_of(kSumOfSquares), row.sum_of_squares);
    sums_.add(totals + word_of(kNonzero), row.nonzero);
  }

private:
  [[nodiscard]] int word_of(int sum) const { return kernels::kMeasureMaxima + sum * sums_.words(); }

  [[nodiscard]] std::uint32_t key_of(double sample) const {
    return sums_.is_float ? kernels::key_of_float(bits_of(static_cast<float>(sample)))
                          : static_cast<std::uint32_t>(sample);
  }

  SummarySums sums_;
};

Reduction summarising(const Rect& region, SampleType type) {
  const Measure measure(type);
  Reduction summary;
  summary.region = region;
  summary.totals_per_channel = measure.words();
  summary.define = [measure](const RegionSamples& samples, std::uint64_t* totals) {
    measure.gather(samples, totals);
  };
  summary.arithmetic = Summaries{
      [measure](const RowSummary& row, std::uint64_t* totals) { measure.add(row, totals); }};
  return summary;
}

StatisticDefinition define_measure(const Stage& stage, const Value& image) {
  StatisticDefinition statistic(stage, image.info);
  const SampleType type = sample_type(image.info);
  static_cast<Reduction&>(statistic) = summarising(statistic.region, type);
  if (image.hole) {
    const auto hole = static_cast<float>(*image.hole);
    const float never_least = type == SampleType::f32 ? std::numeric_limits<float>::quiet_NaN()
                                                      : static_cast<float>(sample_max(type));
    statistic.more.assign(2, summarising(statistic.region, type));
    statistic.view = WithoutHoles{hole};
    statistic.more[0].view = WithoutHoles{hole, never_least};
    statistic.more[1].view = WithoutHoles{hole, 0, true};
  }
  using kernels::Field;
  for (const Field::Kind kind :
       {Field::least, Field::greatest, Field::sum, Field::mean, Field::deviation, Field::nonzero}) {
    statistic.fields.push_back({kind, type == SampleType::f32, image.hole.has_value(), 0, 0});
  }
  return statistic;
}

} // namespace

std::vector<Operator> measure_operators() {
  return {
      statistic_operator({"measure",
                          "Finds the samples' min, max, sum, mean, stddev and how many are nonzero",
                          "measure",
                          Effect::none,
                          {},
                          nullptr},
                         define_measure, {"min", "max", "sum", "mean", "stddev", "nonzero"})};
}

} // namespace rowflow::detail
