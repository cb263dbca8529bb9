#include "cases/masks.hpp"

#include "common/text.hpp"

#include <cmath>
#include <iomanip>
#include <numeric>

namespace rowflow::bench {
namespace {

template <class Weight> std::vector<double> normalised(int count, const Weight& weight) {
  std::vector<double> weights(count);
  for (int i = 0; i < count; ++i) {
    weights[i] = weight(i);
  }
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& each : weights) {
    each /= sum;
  }
  return weights;
}

template <class Weight> FloatMask separable(int side, const Weight& weight_at_distance) {
  const std::vector<double> factor =
      normalised(side, [&](int i) { return weight_at_distance(std::abs(i - side / 2)); });
  return {side, normalised(side * side, [&](int i) { return factor[i / side] * factor[i % side]; }),
          factor};
}

} // namespace

std::string FloatMask::convolve_text() const {
  std::string text = "convolve([";
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const char* before_row = i == 0 ? "" : "; ";
    text += detail::concat(i % side == 0 ? before_row : " ", std::fixed, std::setprecision(12),
                           weights[i]);
  }
  return text + "])";
}

FloatMask dense_mask(int side) {
  return {side, normalised(side * side, [](int i) { return 1.5 + std::sin(i * i); }), {}};
}

FloatMask tent_mask(int side) {
  return separable(side, [=](int distance) { return side / 2 + 1 - distance; });
}

FloatMask gaussian_mask(int side) {
  const double sigma = 0.3 * ((side - 1) * 0.5 - 1) + 0.8;
  return separable(side,
                   [=](int distance) { return std::exp(-0.5 * std::pow(distance / sigma, 2)); });
}

} // namespace rowflow::bench
