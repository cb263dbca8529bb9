#include "operators/statistics/statistic.hpp"
#include "operators/statistics/sums.hpp"

namespace rowflow::detail {
namespace {

using kernels::ProfileSum;

/// Where a line's integer sum lies in its word.
int shift_of(int line) { return line % 2 * 32; }

void add_to_line(std::uint64_t* totals, int line, double sample, bool is_float) {
  if (is_float) {
    add_exactly<ProfileSum>(totals + line * ProfileSum::kWords, sample);
  } else {
    totals[line / 2] += static_cast<std::uint64_t>(sample) << shift_of(line);
  }
}

double read_line(const std::uint64_t* totals, int line, bool is_float) {
  return is_float ? read_sum<ProfileSum>(totals + line * ProfileSum::kWords)
                  : static_cast<std::uint32_t>(totals[line / 2] >> shift_of(line));
}

StatisticDefinition define_profile(const Stage& stage, const Value& image) {
  const ImageInfo& input = image.info;
  StatisticDefinition statistic(stage, input);
  if (image.hole) {
    statistic.view = WithoutHoles{static_cast<float>(*image.hole)};
  }
  const bool of_rows = stage.word("lines") == "rows";
  const bool is_float = sample_type(input) == SampleType::f32;
  const int length = of_rows ? statistic.region.height : statistic.region.width;
  statistic.totals_per_channel = kernels::profile_words(length, is_float);
  statistic.define = [of_rows, is_float](const RegionSamples& samples, std::uint64_t* totals) {
    for (int y = 0; y < samples.height(); ++y) {
      for (int x = 0; x < samples.width(); ++x) {
        add_to_line(totals, of_rows ? samples.rows_before() + y : x, samples(x, y), is_float);
      }
    }
  };
  statistic.arithmetic = LineSums{of_rows ? LineSums::rows : LineSums::columns,
                                  [is_float](int line, double sum, std::uint64_t* totals) {
                                    add_to_line(totals, line, sum, is_float);
                                  }};
  statistic.finish = [of_rows, length, is_float](const std::uint64_t* totals, int rows,
                                                 ChannelResult& result) {
    const int lines = of_rows ? rows : length;
    result.values.resize(lines);
    for (int line = 0; line < lines; ++line) {
      result.values[line] = read_line(totals, line, is_float);
    }
  };
  return statistic;
}

} // namespace

std::vector<Operator> profile_operators() {
  return {statistic_operator(
              {"profile",
               "Sums the samples of each row or each column",
               "profile(rows)",
               Effect::none,
               {Parameter::choice("lines", {"rows", "columns"}, "What each value is the sum of")},
               nullptr},
              define_profile)
              .with(SizeUse::depends)};
}

} // namespace rowflow::detail
