#include "operators/authoring.hpp"

#include <array>
#include <limits>

namespace rowflow::detail {
namespace {

constexpr int kMaxMedianSide = 5;

/// With a hole, it is the middle of the window's readings.
SampleFunction median_function(const Stage& stage, SampleType type, std::optional<double> hole) {
  const int size = stage.integer("size");
  const auto formula = [size, hole](Window in) {
    std::array<double, std::size_t{kMaxMedianSide} * kMaxMedianSide> samples{};
    int count = 0;
    for (int i = 0; i < size * size; ++i) {
      const double sample = in(i % size - size / 2, i / size - size / 2);
      if (!hole || kernels::is_reading(sample, *hole)) {
        samples[count++] = std::isnan(sample) ? std::numeric_limits<double>::infinity() : sample;
      }
    }
    if (count == 0) {
      return hole.value_or(0);
    }
    std::nth_element(samples.begin(), samples.begin() + (count - 1) / 2, samples.begin() + count);
    return samples[(count - 1) / 2];
  };
  return {per_sample(type, formula),
          hole ? SampleArithmetic(MedianOfReadings{static_cast<float>(*hole)}) : Rank::middle,
          size / 2, size / 2, border_of(stage)};
}

const Value& lower_median(Graph& graph, const Stage& stage, const Value& input) {
  SampleFilter filter{{median_function(stage, sample_type(input.info), input.hole)}};
  if (reaches_chroma(stage.integer("size"), input.info)) {
    SampleFunction& chroma = filter.chroma.emplace_back(filter.main.front());
    chroma.border = chroma.border == Border::blank ? Border::replicate : chroma.border;
  }
  return add_to_picture(graph, filter, input);
}

template <bool kGreatest> NodeKind bind_extreme(const Stage& stage, const ImageInfo& input) {
  const int size = stage.integer("size");
  const int radius = size / 2;
  if (radius == 0) {
    return convolution({1, 1, {1}}, sample_type(input), border_of(stage));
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
  return SampleFunction{per_column(sample_type(input), size, down, across),
                        kGreatest ? Rank::greatest : Rank::least, radius, radius, border_of(stage)};
}

std::vector<Parameter> square_parameters() {
  return {size_parameter().or_default("3"), border_parameter()};
}

/// Only the second half blanks, or its zeros would eat further into the image.
std::string one_then_other(const Stage& stage, std::string_view first, std::string_view second) {
  const int size = stage.integer("size");
  const std::string& border = stage.word("border");
  return concat(first, '(', size, ", ", border == "blank" ? "replicate" : border, ") | ", second,
                '(', size, ", ", border, ')');
}

} // namespace

std::vector<Operator> rank_operators() {
  constexpr OnYuv kPicksLuma{
      OnYuv::grays, "On YUV it picks among samples of luma, and leaves the colours as they are."};
  return {
      Operator{"median",
               "Gives the middle value of a square window, which removes specks and keeps edges",
               "median(5)",
               Effect::samples,
               {size_parameter(3, kMaxMedianSide).or_default("3"), border_parameter()},
               lower_median}
          .with(OnYuv{
              OnYuv::grays,
              "On YUV it works on luma, and on chroma only in 4:4:4, so specks of colour stay."}),
      Operator{"erode", "Gives the least value of a square window", "erode(5)", Effect::samples,
               square_parameters(), one_node(bind_extreme<false>)}
          .with(kPicksLuma),
      Operator{"dilate", "Gives the greatest value of a square window", "dilate(5)",
               Effect::samples, square_parameters(), one_node(bind_extreme<true>)}
          .with(kPicksLuma),
      Operator{"open", "Erodes and then dilates, which removes small bright spots", "open(5)",
               Effect::samples, square_parameters()}
          .with(kPicksLuma)
          .composed_of([](const Stage& stage) { return one_then_other(stage, "erode", "dilate"); }),
      Operator{"close", "Dilates and then erodes, which fills small dark holes", "close(5)",
               Effect::samples, square_parameters()}
          .with(kPicksLuma)
          .composed_of([](const Stage& stage) { return one_then_other(stage, "dilate", "erode"); }),
  };
}

} // namespace rowflow::detail
