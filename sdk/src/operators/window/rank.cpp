#include "operators/authoring.hpp"
#include "operators/table.hpp"
#include "operators/window/convolution.hpp"

#include <array>
#include <limits>

namespace rowflow::detail {
namespace {

constexpr int kMaxMedianSide = 5;

Operation bind_median(const Stage& stage, const ImageInfo& input) {
  const int size = stage.integer("size");
  const auto formula = [size](Window in) {
    std::array<double, std::size_t{kMaxMedianSide} * kMaxMedianSide> samples{};
    const int count = size * size;
    for (int i = 0; i < count; ++i) {
      const double sample = in(i % size - size / 2, i / size - size / 2);
      samples[i] = std::isnan(sample) ? std::numeric_limits<double>::infinity() : sample;
    }
    std::nth_element(samples.begin(), samples.begin() + count / 2, samples.begin() + count);
    return samples[count / 2];
  };
  SampleOperation operation{per_sample(sample_type(input), formula),
                            Rank::middle,
                            symmetric({instantiate("Median", size)}),
                            size / 2,
                            size / 2,
                            border_of(stage)};
  operation.channels = layout_of(input.format).active_channels();
  return operation;
}

template <bool kGreatest> Operation bind_extreme(const Stage& stage, const ImageInfo& input) {
  const int size = stage.integer("size");
  const int radius = size / 2;
  if (radius == 0) {
    return convolution({1, 1, {1}}, input, border_of(stage));
  }
  const auto extreme_of = [size](const auto& sample_at) {
    double extreme = sample_at(0);
    for (int i = 1; i < size; ++i) {
      const double sample = sample_at(i);
      if (std::isnan(extreme) || (kGreatest ? sample > extreme : sample < extreme)) {
        extreme = sample;
      }
    }
    return extreme;
  };
  const auto down = [=](Window in) { return extreme_of([&](int y) { return in(0, y - radius); }); };
  const auto across = [=](const double* columns) {
    return extreme_of([&](int x) { return columns[x]; });
  };
  SampleOperation operation{per_column(sample_type(input), size, down, across),
                            kGreatest ? Rank::greatest : Rank::least,
                            symmetric({instantiate("Extreme", size, kGreatest)}),
                            radius,
                            radius,
                            border_of(stage)};
  operation.form = WindowForm::separable;
  return operation;
}

std::vector<Parameter> square_parameters() {
  return {size_parameter().or_default("3"), border_parameter()};
}

/// Only the second half blanks, or its zeros would eat further into the image.
std::vector<Stage> one_then_other(const Stage& stage, std::string_view first,
                                  std::string_view second) {
  const Argument& size = stage.value("size");
  const Argument& border = stage.value("border");
  return {{find_operator(first),
           {size, border_of(stage) == Border::blank ? Argument(std::string("replicate")) : border}},
          {find_operator(second), {size, border}}};
}

Operator of_two_stages(std::string_view name, std::string_view summary, std::string_view example,
                       std::vector<Stage> (*expand)(const Stage&)) {
  Operator op{name, summary, example, Effect::samples, square_parameters(), nullptr};
  op.expand = expand;
  return op;
}

} // namespace

std::vector<Operator> rank_operators() {
  return {
      {"median",
       "Gives the middle value of a square window, which removes specks and keeps edges",
       "median(5)",
       Effect::samples,
       {size_parameter(3, kMaxMedianSide).or_default("3"), border_parameter()},
       bind_median},
      {"erode", "Gives the least value of a square window", "erode(5)", Effect::samples,
       square_parameters(), bind_extreme<false>},
      {"dilate", "Gives the greatest value of a square window", "dilate(5)", Effect::samples,
       square_parameters(), bind_extreme<true>},
      of_two_stages("open", "Erodes and then dilates, which removes small bright spots", "open(5)",
                    [](const Stage& stage) { return one_then_other(stage, "erode", "dilate"); }),
      of_two_stages("close", "Dilates and then erodes, which fills small dark holes", "close(5)",
                    [](const Stage& stage) { return one_then_other(stage, "dilate", "erode"); }),
  };
}

} // namespace rowflow::detail
