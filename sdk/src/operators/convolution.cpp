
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

} // namespace

SampleFunction convolution(const Mask& mask, const ImageInfo& input, Border border, Finish finish) {
  const SampleType type = sample_type(input);
  const Weights weights = plan_weights(mask, type);
  if (type != SampleType::f32) {
    finish.offset = std::floor(finish.offset + 0.5);
  }
  return {definition(mask, weights, type, finish), WeightedSum{weights, finish}, mask.width / 2,
          mask.height / 2, border};
}

} // namespace rowflow::detail
