#include "operators/authoring.hpp"

#include <numeric>

namespace rowflow::detail {
namespace {

constexpr double kMaxOffset = 1e6;
constexpr double kMaxDivisor = 1e9;
constexpr double kMaxSigma = 1000;

/// The mask multiplies the rounding of limited luma.
constexpr OnYuv kEdgesOfLuma{OnYuv::grays,
                             "On YUV it works on luma, and leaves the colours as they are.", 5};

Operator named_mask(std::string_view name, std::string_view summary, std::vector<double> weights,
                    double divisor = 1) {
  const Mask mask{3, 3, std::move(weights), divisor};
  return {name,
          summary,
          name,
          Effect::samples,
          {border_parameter()},
          one_node([mask](const Stage& stage, const ImageInfo& input) {
            return mask_filter(mask, input, border_of(stage));
          })};
}

SampleFilter bind_convolve(const Stage& stage, const ImageInfo& input) {
  const auto& rows = std::get<NumberRows>(stage.value("mask"));
  Mask mask{static_cast<int>(rows.front().size()),
            static_cast<int>(rows.size()),
            {},
            stage.number("divisor")};
  for (const std::vector<double>& row : rows) {
    mask.weights.insert(mask.weights.end(), row.begin(), row.end());
  }
  return mask_filter(mask, input, border_of(stage), {stage.flag("abs"), stage.number("offset")});
}

/// The same weights down and across, scaled so that a flat image stays as it is.
SampleFilter smoothing(const std::vector<double>& line, const Stage& stage,
                       const ImageInfo& input) {
  const int size = static_cast<int>(line.size());
  const double total = std::accumulate(line.begin(), line.end(), 0.0);
  Mask mask{size, size, {}, total * total};
  for (const double down : line) {
    for (const double across : line) {
      mask.weights.push_back(down * across);
    }
  }
  return mask_filter(mask, input, border_of(stage));
}

SampleFunction box_function(int radius_x, int radius_y, SampleType type, Border border) {
  const int width = 2 * radius_x + 1;
  const int area = width * (2 * radius_y + 1);
  SampleFunction function = convolution(
      {width, 2 * radius_y + 1, std::vector<double>(area, 1), static_cast<double>(area)}, type,
      border);
  if (type == SampleType::f32) { // Weight by weight would take minutes for a frame.
    const auto down = [radius_y](Window in) {
      double sum = 0;
      for (int dy = -radius_y; dy <= radius_y; ++dy) {
        sum += in(0, dy);
      }
      return sum;
    };
    function.define = per_column(type, width, down, [=](const double* columns) {
      return std::accumulate(columns, columns + width, 0.0) / area;
    });
  }
  return function;
}

/// One that is larger than a mask may be has a plain box on chroma too.
SampleFilter bind_box(const Stage& stage, const ImageInfo& input) {
  const int size = stage.integer("size");
  if (size <= kMaxMaskSide) {
    return smoothing(std::vector<double>(size, 1), stage, input);
  }
  const Border border = border_of(stage);
  SampleFilter filter{{box_function(size / 2, size / 2, sample_type(input), border)}};
  if (is_yuv(input)) {
    const Component& plane = layout_of(input.format).components[1];
    filter.chroma.push_back(box_function(size / 2 >> plane.shift_x, size / 2 >> plane.shift_y,
                                         sample_type(input),
                                         border == Border::blank ? Border::replicate : border));
  }
  return filter;
}

/// In proportion to the weights of OpenCV's getGaussianKernel.
std::vector<double> gaussian_line(int size, double sigma) {
  const NumberRows small{{1},
                         {1, 2, 1},
                         {1, 4, 6, 4, 1},
                         {2, 7, 14, 18, 14, 7, 2},
                         {4, 13, 30, 51, 60, 51, 30, 13, 4}};
  const int radius = size / 2;
  if (sigma == 0 && radius < static_cast<int>(small.size())) {
    return small[radius];
  }
  const double spread = sigma > 0 ? sigma : 0.3 * (radius - 1) + 0.8;
  std::vector<double> line;
  for (int x = -radius; x <= radius; ++x) {
    line.push_back(std::exp(-0.5 * std::pow(x / spread, 2)));
  }
  return line;
}

SampleFilter bind_gaussian(const Stage& stage, const ImageInfo& input) {
  return smoothing(gaussian_line(stage.integer("size"), stage.number("sigma")), stage, input);
}

} // namespace

std::vector<Operator> mask_operators() {
  return {
      named_mask("blur", "Smooths with [1 2 1; 2 4 2; 1 2 1] / 16", {1, 2, 1, 2, 4, 2, 1, 2, 1},
                 16),
      named_mask("sharpen", "Sharpens with [0 -1 0; -1 5 -1; 0 -1 0]",
                 {0, -1, 0, -1, 5, -1, 0, -1, 0})
          .with(kEdgesOfLuma),
      named_mask("emboss", "Embosses with [-2 -1 0; -1 1 1; 0 1 2]", {-2, -1, 0, -1, 1, 1, 0, 1, 2})
          .with(kEdgesOfLuma),
      named_mask("outline", "Outlines with [-1 -1 -1; -1 8 -1; -1 -1 -1]; chroma becomes neutral",
                 {-1, -1, -1, -1, 8, -1, -1, -1, -1})
          .with(kStrengthOfLuma),
      named_mask("sobel_left",
                 "Edges brighter on the left, [1 0 -1; 2 0 -2; 1 0 -1]; chroma becomes neutral",
                 {1, 0, -1, 2, 0, -2, 1, 0, -1})
          .with(kStrengthOfLuma),
      named_mask("sobel_right",
                 "Edges brighter on the right, [-1 0 1; -2 0 2; -1 0 1]; chroma becomes neutral",
                 {-1, 0, 1, -2, 0, 2, -1, 0, 1})
          .with(kStrengthOfLuma),
      named_mask("sobel_top",
                 "Edges brighter above, [1 2 1; 0 0 0; -1 -2 -1]; chroma becomes neutral",
                 {1, 2, 1, 0, 0, 0, -1, -2, -1})
          .with(kStrengthOfLuma),
      named_mask("sobel_bottom",
                 "Edges brighter below, [-1 -2 -1; 0 0 0; 1 2 1]; chroma becomes neutral",
                 {-1, -2, -1, 0, 0, 0, 1, 2, 1})
          .with(kStrengthOfLuma),
      {"convolve",
       "Applies a mask of your own, centred and not flipped; if its sum is 0, chroma becomes "
       "neutral",
       "convolve([1 2 1; 2 4 2; 1 2 1], divisor=16)",
       Effect::samples,
       {Parameter::mask("mask", "The weights, with ; between rows"),
        Parameter::nonzero_number("divisor", kMaxDivisor, "Divides the sum, which is then rounded")
            .or_default("1"),
        Parameter::number("offset", -kMaxOffset, kMaxOffset, "Added last").or_default("0"),
        Parameter::flag("abs", "Drops the sign before the offset is added"), border_parameter()},
       one_node(bind_convolve)},
      {"gaussian",
       "Smooths with the weights of OpenCV's getGaussianKernel",
       "gaussian(5)",
       Effect::samples,
       {size_parameter(),
        Parameter::number("sigma", 0, kMaxSigma,
                          "The standard deviation in pixels; 0 picks one to suit the size")
            .or_default("0"),
        border_parameter()},
       one_node(bind_gaussian)},
      {"box",
       "Gives the rounded mean of a square window",
       "box(15)",
       Effect::samples,
       {size_parameter(1, kMaxSquareSide), border_parameter()},
       one_node(bind_box)},
  };
}

} // namespace rowflow::detail
