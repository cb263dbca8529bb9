#include "graph/weights.hpp"

#include "common/arithmetic.hpp"
#include "common/text.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

namespace rowflow::detail {
namespace {

using Numbers = std::vector<double>;

constexpr int kIntBits = 30;
constexpr double kMaxInt = 1 << kIntBits;

bool is_smaller(double a, double b) { return std::abs(a) < std::abs(b); }

double largest_of(const Numbers& numbers) {
  return std::abs(*std::max_element(numbers.begin(), numbers.end(), is_smaller));
}

double total_size_of(const Numbers& numbers) {
  return std::accumulate(numbers.begin(), numbers.end(), 0.0,
                         [](double total, double number) { return total + std::abs(number); });
}

Numbers divided(Numbers numbers, double divisor) {
  for (double& number : numbers) {
    number /= divisor;
  }
  return numbers;
}

Numbers rounded_multiples(Numbers numbers, double factor) {
  for (double& number : numbers) {
    number = std::round(number * factor);
  }
  return numbers;
}

/// The greatest common divisor of whole numbers.
double common_factor(const Numbers& numbers, double other = 0) {
  auto common = static_cast<std::int64_t>(other);
  for (const double number : numbers) {
    common = std::gcd(common, static_cast<std::int64_t>(number));
  }
  return static_cast<double>(common);
}

Numbers products_of(const Numbers& column, const Numbers& row) {
  Numbers products;
  for (const double down : column) {
    for (const double across : row) {
      products.push_back(down * across);
    }
  }
  return products;
}

/// The column and the row through the largest weight, scaled so that their product is the mask if
/// any product is. The column's largest is positive, and it has been divided by `size_of` it.
template <class Size> Weights factors_of(const Mask& mask, Size size_of) {
  const auto pivot = std::max_element(mask.weights.begin(), mask.weights.end(), is_smaller);
  const int index = static_cast<int>(pivot - mask.weights.begin());
  Weights factors;
  for (int y = 0; y < mask.height; ++y) {
    factors.column.push_back(mask.at(index % mask.width, y));
  }
  factors.column = divided(factors.column, std::copysign(size_of(factors.column), *pivot));
  const auto first = pivot - index % mask.width;
  factors.row = divided({first, first + mask.width}, factors.column[index / mask.width]);
  factors.divisor = mask.divisor;
  return factors;
}

/// A mask of whole numbers in its lowest terms, and as a product if it is exactly one.
Weights whole_weights(Mask mask, SampleType type) {
  const double common = std::copysign(common_factor(mask.weights, mask.divisor), mask.divisor);
  mask.weights = divided(mask.weights, common);
  mask.divisor /= common;
  if (mask.weights.size() > 1 && largest_of(mask.weights) > 0) {
    Weights factors = factors_of(mask, [](const Numbers& column) { return common_factor(column); });
    if (std::all_of(factors.row.begin(), factors.row.end(), is_whole) &&
        products_of(factors.column, factors.row) == mask.weights &&
        total_size_of(factors.column) * sample_max(type) < kMaxInt) {
      return factors;
    }
  }
  return {mask.weights, {}, {}, 0, mask.divisor};
}

/// The same mask in whole numbers, if its fractions are short in decimal or in binary.
std::optional<Mask> without_fractions(const Mask& mask) {
  for (const double scale : {1.0, 1e1, 1e2, 1e3, 1e4, 65536.0, 1e5, 1e6}) {
    const Mask whole{mask.width, mask.height, rounded_multiples(mask.weights, scale),
                     std::round(mask.divisor * scale)};
    if (divided(whole.weights, scale) == mask.weights && whole.divisor / scale == mask.divisor &&
        std::max(largest_of(whole.weights), std::abs(whole.divisor)) <=
            kMaxInt * common_factor(whole.weights, whole.divisor)) {
      return whole;
    }
  }
  return std::nullopt;
}

/// The most by which `weights` can miss the result of `exact`, on samples from 0 to `white`.
double worst_error(const Weights& weights, const Numbers& exact, double white) {
  const Numbers used =
      divided(weights.is_separable() ? products_of(weights.column, weights.row) : weights.all,
              std::ldexp(weights.divisor, weights.column_shift));
  double above = 0;
  double below = 0;
  for (std::size_t i = 0; i < exact.size(); ++i) {
    (used[i] > exact[i] ? above : below) += std::abs(used[i] - exact[i]);
  }
  const double column_rounding = weights.column_shift > 0 ? 0.5 : 0;
  return white * std::max(above, below) +
         column_rounding * total_size_of(weights.row) / weights.divisor;
}

/// The largest power of two, up to 2^`most_bits`, whose product with `size` fits an `int`.
double room_above(double size, int most_bits) {
  return std::exp2(std::min<double>(std::floor(std::log2(kMaxInt / size)), most_bits));
}

/// Fixed-point forms of a mask whose divisor is 1, from the fastest to run to the slowest. Of each
/// shape, the first keeps its sums in 32 bits and the second needs 64.
std::vector<Weights> fixed_point_forms(const Mask& mask, SampleType type) {
  const double white = sample_max(type);
  std::vector<Weights> forms;
  if (mask.width > 1 && mask.height > 1 && largest_of(mask.weights) > 0) {
    const Weights factors = factors_of(mask, total_size_of);
    // A column's sum keeps `kept_bits` after the point. `row_size` is what must fit beside them.
    const auto add = [&](double column_scale, int kept_bits, double row_size) {
      const double row_scale = room_above(row_size, kIntBits - kept_bits);
      if (row_scale >= 1) {
        forms.push_back({{},
                         rounded_multiples(factors.column, column_scale),
                         rounded_multiples(factors.row, row_scale),
                         std::ilogb(column_scale) - kept_bits,
                         std::ldexp(row_scale, kept_bits)});
      }
    };
    constexpr int kNarrowBits = 6;
    constexpr int kWideBits = 8;
    add(room_above(white, kIntBits), kNarrowBits,
        std::ldexp(white * total_size_of(factors.row), kNarrowBits));
    add(kMaxInt, kWideBits, largest_of(factors.row));
  }
  for (const double size : {white * total_size_of(mask.weights), largest_of(mask.weights)}) {
    if (const double scale = room_above(size, kIntBits); scale >= 1) {
      forms.push_back(whole_weights(
          {mask.width, mask.height, rounded_multiples(mask.weights, scale), scale}, type));
    }
  }
  return forms;
}

/// For a mask whose divisor is 1.
std::optional<Weights> approximate(const Mask& mask, SampleType type) {
  if (type != SampleType::f32) {
    for (const Weights& form : fixed_point_forms(mask, type)) {
      if (worst_error(form, mask.weights, sample_max(type)) < 0.5) {
        return form;
      }
    }
    return std::nullopt;
  }
  constexpr double kFloatTolerance = 5e-7;
  if (mask.weights.size() > 1 && largest_of(mask.weights) > 0) {
    const Weights factors = factors_of(mask, total_size_of);
    if (worst_error(factors, mask.weights, 1) <= kFloatTolerance * total_size_of(mask.weights)) {
      return factors;
    }
  }
  return Weights{mask.weights, {}, {}};
}

} // namespace

Weights plan_weights(const Mask& mask, SampleType type) {
  std::optional<Weights> exact;
  if (const std::optional<Mask> whole = without_fractions(mask)) {
    exact = whole_weights(*whole, type);
    if (std::all_of(mask.weights.begin(), mask.weights.end(), is_whole)) {
      return *exact;
    }
  }
  const Mask real{mask.width, mask.height, divided(mask.weights, mask.divisor)};
  const std::optional<Weights> near =
      largest_of(real.weights) <= kMaxInt ? approximate(real, type) : std::nullopt;
  // Weights printed to a few places are seldom exactly separable, and then speed comes first.
  if (exact && (exact->is_separable() || !near || !near->is_separable())) {
    return *exact;
  }
  if (!near) {
    fail(ErrorCode::limit_exceeded, "a weight over the divisor reaches ", largest_of(real.weights),
         ", which is too large for a mask with fractions. Use whole weights and a whole divisor.");
  }
  return *near;
}

SumRange range_of(const std::vector<double>& weights, SumRange terms) {
  SumRange sum;
  for (const double number : weights) {
    const auto weight = static_cast<std::int64_t>(number);
    sum.lowest += weight * (weight < 0 ? terms.highest : terms.lowest);
    sum.highest += weight * (weight < 0 ? terms.lowest : terms.highest);
  }
  return sum;
}

} // namespace rowflow::detail
