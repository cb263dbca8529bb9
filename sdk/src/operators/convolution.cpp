
#include "operators/authoring.hpp"

#include <limits>
#include <numeric>

namespace rowflow::detail {
namespace {

/// The definition for floats.
double real_result(const Mask& mask, Window in) {
  double sum = 0;
  for (int y = 0; y < mask.height; ++y) {
    for (int x = 0; x < mask.width; ++x) {
      if (mask.at(x, y) != 0) {
        sum += mask.at(x, y) * in(x - mask.width / 2, y - mask.height / 2);
      }
    }
  }
  return sum / mask.divisor;
}

std::vector<std::int64_t> whole_numbers(const std::vector<double>& weights) {
  return {weights.begin(), weights.end()};
}

SampleFunction::Definition definition(const Mask& mask, const Weights& weights, SampleType type,
                                      Finish finish) {
  const auto finished = [finish](double value) {
    return (finish.drops_sign ? std::abs(value) : value) + finish.offset;
  };
  if (type == SampleType::f32) {
    return per_sample(type, [=](Window in) { return finished(real_result(mask, in)); });
  }
  const auto result = [=, divisor = static_cast<std::int64_t>(weights.divisor)](std::int64_t sum) {
    return finished(static_cast<double>(rounded_quotient(sum, divisor)));
  };
  const auto weighed = [height = mask.height](const std::vector<std::int64_t>& all, int width,
                                              Window in) {
    std::int64_t sum = 0;
    const std::int64_t* weight = all.data();
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        sum += *weight++ * static_cast<std::int64_t>(in(x - width / 2, y - height / 2));
      }
    }
    return sum;
  };
  if (!weights.is_separable()) {
    return per_sample(type, [=, all = whole_numbers(weights.all), width = mask.width](Window in) {
      return result(weighed(all, width, in));
    });
  }
  const auto down = [=, column = whole_numbers(weights.column),
                     shift = weights.column_shift](Window in) {
    const std::int64_t sum = weighed(column, 1, in);
    return shift > 0 ? rounded_quotient(sum, std::int64_t{1} << shift) : sum;
  };
  const auto across = [=, row = whole_numbers(weights.row)](const std::int64_t* columns) {
    return result(std::inner_product(row.begin(), row.end(), columns, std::int64_t{0}));
  };
  return per_column(type, mask.width, down, across);
}

double sum_of(const Mask& mask) {
  return std::accumulate(mask.weights.begin(), mask.weights.end(), 0.0);
}

bool smooths(const Mask& mask) {
  return std::all_of(mask.weights.begin(), mask.weights.end(),
                     [&](double weight) { return weight * mask.divisor >= 0; });
}

/// The same blur in a subsampled plane, with a sum of 1. A weight that falls between two samples
/// is shared by them.
Mask scaled_to(const Mask& mask, const Component& plane) {
  const int radius_x = mask.width / 2 >> plane.shift_x;
  const int radius_y = mask.height / 2 >> plane.shift_y;
  const auto share = [](int pixel, int sample, int shift) {
    return std::max(1 + shift - std::abs(pixel - sample * (1 + shift)), 0);
  };
  Mask scaled{2 * radius_x + 1, 2 * radius_y + 1, {}};
  for (int y = -radius_y; y <= radius_y; ++y) {
    for (int x = -radius_x; x <= radius_x; ++x) {
      double& weight = scaled.weights.emplace_back();
      for (int i = 0; i < mask.width * mask.height; ++i) {
        weight += std::abs(mask.weights[i]) *
                  share(i % mask.width - mask.width / 2, x, plane.shift_x) *
                  share(i / mask.width - mask.height / 2, y, plane.shift_y);
      }
    }
  }
  scaled.divisor = sum_of(scaled);
  if (scaled.divisor > 1 << 24) { // Whole weights that are larger would not fit the sums.
    for (double& weight : scaled.weights) {
      weight /= scaled.divisor;
    }
    scaled.divisor = 1;
  }
  return scaled;
}

} // namespace

SampleFilter mask_filter(const Mask& mask, const ImageInfo& input, Border border, Finish finish) {
  constexpr double kRounding = 1e-9;
  const SampleType type = sample_type(input);
  const double gain = sum_of(mask) / mask.divisor;
  if (std::abs(gain) < kRounding) {
    SampleFunction differences = convolution(mask, type, border, finish);
    differences.makes_new_levels = true;
    return {{differences}};
  }
  const Levels levels(input);
  const bool keeps_flat = std::abs(gain - 1) < kRounding;
  SampleFilter filter;
  finish.offset *= levels.scale();
  if (levels.black != 0 && (!keeps_flat || finish.drops_sign)) {
    filter.main.push_back(add_function(-levels.black, type));
    finish.offset += levels.black;
  }
  filter.main.push_back(convolution(mask, type, border, finish));
  if (smooths(mask) && reaches_chroma(std::max(mask.width, mask.height), input)) {
    filter.chroma.push_back(convolution(scaled_to(mask, layout_of(input.format).components[1]),
                                        type,
                                        border == Border::blank ? Border::replicate : border));
  }
  if (!keeps_flat) {
    filter.chroma.push_back(chroma_gain(finish.drops_sign ? std::abs(gain) : gain, input));
  }
  return filter;
}

SampleFunction convolution(const Mask& mask, SampleType type, Border border, Finish finish) {
  const Weights weights = plan_weights(mask, type);
  if (type != SampleType::f32) {
    finish.offset = std::floor(finish.offset + 0.5);
  }
  return {definition(mask, weights, type, finish), WeightedSum{weights, finish}, mask.width / 2,
          mask.height / 2, border};
}

} // namespace rowflow::detail
