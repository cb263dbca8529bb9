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
  Measure(SampleType type, const Rect& region)
      : sums_{type == SampleType::f32}, width_(region.width) {}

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

  [[nodiscard]] std::uint64_t pixels_in(int rows) const { return width_ * rows; }
  [[nodiscard]] std::uint64_t count_in(const std::uint64_t* totals) const {
    return static_cast<std::uint64_t>(sums_.read(totals + word_of(kSum)));
  }

  /// The least is read from `lowest`, and for floats the greatest too.
  void finish(const std::uint64_t* totals, const std::uint64_t* lowest, std::uint64_t pixels,
              ChannelResult& result) const {
    if (pixels == 0) {
      constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
      result.values = {kNan, kNan, 0, kNan, kNan, 0};
      return;
    }
    const std::uint64_t* highest = sums_.is_float ? lowest : totals;
    const double least = sample_of(~static_cast<std::uint32_t>(lowest[kComplementOfLeast]));
    const double greatest = sample_of(static_cast<std::uint32_t>(highest[kGreatest]));
    const double sum = sums_.read(totals + word_of(kSum));
    const bool is_flat = least == greatest && std::isfinite(sum);
    result.values = {least,
                     greatest,
                     sum,
                     sum / static_cast<double>(pixels),
                     is_flat ? 0 : std::sqrt(variance(totals, pixels)),
                     sums_.read(totals + word_of(kNonzero))};
  }

private:
  [[nodiscard]] int word_of(int sum) const { return kernels::kMeasureMaxima + sum * sums_.words(); }

  [[nodiscard]] std::uint32_t key_of(double sample) const {
    return sums_.is_float ? kernels::key_of_float(bits_of(static_cast<float>(sample)))
                          : static_cast<std::uint32_t>(sample);
  }

  /// If every float was NaN the totals are still zero, and that reads as NaN.
  [[nodiscard]] double sample_of(std::uint32_t key) const {
    if (!sums_.is_float) {
      return key;
    }
    const std::uint32_t bits = kernels::float_of_key(key);
    float sample = 0;
    std::memcpy(&sample, &bits, sizeof sample);
    return sample;
  }

  [[nodiscard]] double variance(const std::uint64_t* totals, std::uint64_t pixels) const {
    const auto count = static_cast<double>(pixels);
    if (sums_.is_float) {
      const double mean = sums_.read(totals + word_of(kSum)) / count;
      const double difference = sums_.read(totals + word_of(kSumOfSquares)) / count - mean * mean;
      return difference < 0 ? 0 : difference;
    }
    // The two terms can agree in all the digits of a double, so they are subtracted as integers.
    __extension__ using Wide = unsigned __int128;
    const Wide sum = totals[word_of(kSum)];
    const Wide squares = totals[word_of(kSumOfSquares)];
    return static_cast<double>(squares * pixels - sum * sum) / (count * count);
  }

  SummarySums sums_;
  std::uint64_t width_;
};

Reduction summarising(const Rect& region, SampleType type) {
  const Measure measure(type, region);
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

/// Holes take three summaries: one sums with 0 in their place, one finds the least with what cannot
/// be that, and one counts the readings.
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
  statistic.finish = [measure = Measure(type, statistic.region),
                      has_holes = image.hole.has_value()](const std::uint64_t* totals, int rows,
                                                          ChannelResult& result) {
    const std::uint64_t* next = totals + (has_holes ? measure.words() : 0);
    measure.finish(totals, next,
                   has_holes ? measure.count_in(next + measure.words()) : measure.pixels_in(rows),
                   result);
  };
  statistic.fields = {"min", "max", "sum", "mean", "stddev", "nonzero"};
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
                         define_measure)};
}

} // namespace rowflow::detail
