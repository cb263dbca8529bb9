#include "operators/authoring.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

namespace rowflow::detail {
namespace {

/// With a hole, it is the middle of the window's readings.
template <int kLongestSide>
SampleFunction::Definition median_definition(int radius_x, int radius_y, SampleType type,
                                             std::optional<double> hole) {
  return per_sample(type, [=](Window in) {
    std::array<double, std::size_t{kLongestSide} * kLongestSide> samples{};
    int count = 0;
    for (int dy = -radius_y; dy <= radius_y; ++dy) {
      for (int dx = -radius_x; dx <= radius_x; ++dx) {
        const double sample = in(dx, dy);
        if (!hole || kernels::is_reading(sample, *hole)) {
          samples[count++] = std::isnan(sample) ? std::numeric_limits<double>::infinity() : sample;
        }
      }
    }
    if (count == 0) {
      return hole.value_or(0);
    }
    std::nth_element(samples.begin(), samples.begin() + (count - 1) / 2, samples.begin() + count);
    return samples[(count - 1) / 2];
  });
}

SampleFunction median_function(int size, const Component& plane, const Value& input,
                               Border border) {
  const int radius_x = size / 2 >> plane.shift_x;
  const int radius_y = size / 2 >> plane.shift_y;
  const auto define = size <= kMaxSortedSide ? median_definition<kMaxSortedSide>
                                             : median_definition<kMaxMedianSide>;
  const std::optional<double>& hole = input.hole;
  return {define(radius_x, radius_y, sample_type(input.info), hole),
          hole ? SampleArithmetic(MedianOfReadings{static_cast<float>(*hole)}) : Rank::middle,
          radius_x, radius_y, border};
}

std::optional<Format> median_format(const Stage& stage, Format input) {
  return stage.integer("size") <= kMaxSortedSide || layout_of(input).type == SampleType::u8
             ? std::optional(input)
             : std::nullopt;
}

const Value& lower_median(Graph& graph, const Stage& stage, const Value& input) {
  if (!median_format(stage, input.info.format)) {
    fail(ErrorCode::invalid_chain, "a size above ", kMaxSortedSide,
         " needs 8 bits. Use a smaller one, or convert first.");
  }
  const int size = stage.integer("size");
  const Border border = border_of(stage);
  SampleFilter filter{{median_function(size, {}, input, border)}};
  if (reaches_chroma(size, input.info)) {
    filter.chroma.push_back(median_function(size, layout_of(input.info.format).components[1], input,
                                            border == Border::blank ? Border::replicate : border));
  }
  return add_to_picture(graph, filter, input);
}

/// A NaN loses to any number.
template <bool kGreatest> double more_extreme(double extreme, double sample) {
  return std::isnan(extreme) || (kGreatest ? sample > extreme : sample < extreme) ? sample
                                                                                  : extreme;
}

/// Those of `ShapedExtreme`. A disc is OpenCV's ellipse, which rounds the length of each row.
std::vector<int> column_heights(int radius, bool is_disc) {
  std::vector<int> heights(radius + 1);
  for (int dy = 1; dy <= radius; ++dy) {
    const long reach = is_disc ? std::lround(std::sqrt(radius * radius - dy * dy)) : 0;
    std::fill_n(heights.begin(), reach + 1, dy);
  }
  return heights;
}

template <bool kGreatest> SampleFunction shaped_extreme(const Stage& stage, SampleType type) {
  const int radius = stage.integer("size") / 2;
  if (radius > kMaxMaskSide / 2) {
    fail(ErrorCode::invalid_chain, "a ", stage.word("shape"), " goes up to size ", kMaxMaskSide,
         ". Use a square, or several smaller stages.");
  }
  const std::vector<int> heights = column_heights(radius, stage.word("shape") == "disc");
  const auto formula = [=](Window in) {
    double extreme = in();
    for (int dx = -radius; dx <= radius; ++dx) {
      const int height = heights[std::abs(dx)];
      for (int dy = -height; dy <= height; ++dy) {
        extreme = more_extreme<kGreatest>(extreme, in(dx, dy));
      }
    }
    return extreme;
  };
  return {per_sample(type, formula),
          ShapedExtreme{kGreatest ? Rank::greatest : Rank::least, heights}, radius, radius,
          border_of(stage)};
}

template <bool kGreatest> NodeKind bind_extreme(const Stage& stage, const ImageInfo& input) {
  const int size = stage.integer("size");
  const int radius = size / 2;
  if (radius == 0) {
    return convolution({1, 1, {1}}, sample_type(input), border_of(stage));
  }
  if (stage.word("shape") != "square") {
    return shaped_extreme<kGreatest>(stage, sample_type(input));
  }
  const auto extreme_of = [size](const auto& sample_at) {
    double extreme = sample_at(0);
    for (int i = 1; i < size; ++i) {
      extreme = more_extreme<kGreatest>(extreme, sample_at(i));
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

std::vector<Parameter> morphology_parameters() {
  return {size_parameter(1, kMaxSquareSide).or_default("3"), border_parameter(),
          Parameter::choice(
              "shape", {"square", "cross", "disc"},
              "Of the window. A disc is OpenCV's ellipse, and only a square goes past size 31")
              .or_default("square")};
}

/// Only the second half blanks, or its zeros would eat further into the image.
std::string one_then_other(const Stage& stage, std::string_view first, std::string_view second) {
  const int size = stage.integer("size");
  const std::string& border = stage.word("border");
  const std::string& shape = stage.word("shape");
  return concat(first, '(', size, ", ", border == "blank" ? "replicate" : border, ", ", shape,
                ") | ", second, '(', size, ", ", border, ", ", shape, ')');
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
               {Parameter::odd_integer("size", 3, kMaxMedianSide,
                                       "The side of the window; above 5 it needs 8-bit samples")
                    .or_default("3"),
                border_parameter()},
               lower_median,
               median_format}
          .with(OnYuv{OnYuv::grays, "On YUV it picks Y, U and V apart. Below size 7 it leaves "
                                    "subsampled chroma as it is, so specks of colour stay."}),
      Operator{"erode", "Gives the least value of a window", "erode(5)", Effect::samples,
               morphology_parameters(), one_node(bind_extreme<false>)}
          .with(kPicksLuma),
      Operator{"dilate", "Gives the greatest value of a window", "dilate(5)", Effect::samples,
               morphology_parameters(), one_node(bind_extreme<true>)}
          .with(kPicksLuma),
      Operator{"open", "Erodes and then dilates, which removes small bright spots", "open(5)",
               Effect::samples, morphology_parameters()}
          .with(kPicksLuma)
          .composed_of([](const Stage& stage) { return one_then_other(stage, "erode", "dilate"); }),
      Operator{"close", "Dilates and then erodes, which fills small dark holes", "close(5)",
               Effect::samples, morphology_parameters()}
          .with(kPicksLuma)
          .composed_of([](const Stage& stage) { return one_then_other(stage, "dilate", "erode"); }),
  };
}

} // namespace rowflow::detail
