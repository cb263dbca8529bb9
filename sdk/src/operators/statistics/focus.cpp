#include "operators/statistics/statistic.hpp"
#include "operators/statistics/sums.hpp"

namespace rowflow::detail {
namespace {

double squared_gradient(const RegionSamples& in, int x, int y) {
  const auto column = [&](int at) { return in(at, y - 1) + 2 * in(at, y) + in(at, y + 1); };
  const auto row = [&](int at) { return in(x - 1, at) + 2 * in(x, at) + in(x + 1, at); };
  const double gx = column(x + 1) - column(x - 1);
  const double gy = row(y + 1) - row(y - 1);
  return gx * gx + gy * gy;
}

/// A pixel adds up to 20 x 65535^2, so an integer sum takes two words: one for the low 32 bits of
/// each term, and one for the rest.
struct GradientSum {
  bool is_float;

  [[nodiscard]] int words() const { return is_float ? SummarySums{true}.words() : 2; }

  void add(std::uint64_t* sum, double term) const {
    if (is_float) {
      SummarySums{true}.add(sum, term);
    } else {
      sum[0] += static_cast<std::uint64_t>(term) & 0xffffffff;
      sum[1] += static_cast<std::uint64_t>(term) >> 32;
    }
  }
};

StatisticDefinition define_focus(const Stage& stage, const Value& image) {
  const ImageInfo& input = image.info;
  if (image.hole) {
    fail(ErrorCode::invalid_chain, "a gradient cannot leave holes out. Put focus before holes.");
  }
  StatisticDefinition statistic(stage, input);
  const GradientSum sum{sample_type(input) == SampleType::f32};
  statistic.radius = 1;
  statistic.totals_per_channel = sum.words();
  statistic.define = [sum](const RegionSamples& samples, std::uint64_t* totals) {
    for (int y = 0; y < samples.height(); ++y) {
      double row = 0;
      for (int x = 0; x < samples.width(); ++x) {
        row += squared_gradient(samples, x, y);
      }
      sum.add(totals, row);
    }
  };
  statistic.arithmetic =
      LineSums{LineSums::squared_gradients_of_rows,
               [sum](int /*line*/, double row, std::uint64_t* totals) { sum.add(totals, row); }};
  statistic.fields = {{kernels::Field::focus, sum.is_float, false, 0, 0}};
  return statistic;
}

} // namespace

std::vector<Operator> focus_operators() {
  return {statistic_operator(
      {"focus",
       "Scores sharpness as the mean of gx^2 + gy^2, the squares of Sobel's gradients",
       "focus",
       Effect::none,
       {},
       nullptr},
      define_focus, {"focus"})};
}

} // namespace rowflow::detail
