#include "backends/cpu/rows/sum.hpp"

#include "common/arithmetic.hpp"

namespace rowflow::detail::cpu {
namespace {

int floored_log2(std::int64_t number) { return std::ilogb(static_cast<double>(number)); }

/// The low 16 bits as a signed number, and what is left above them.
std::pair<std::int64_t, std::int64_t> low_and_high(double weight) {
  const auto whole = static_cast<std::int64_t>(weight);
  const std::int64_t low = ((whole + 0x8000) & 0xffff) - 0x8000;
  return {low, (whole - low) / 0x10000};
}

std::uint32_t in_halves(std::int64_t first, std::int64_t second) {
  return (first & 0xffff) | (second & 0xffff) << 16;
}

} // namespace

int term_bytes(Lanes lanes) { return lanes == Lanes::u16 ? 2 : 4; }

std::optional<Rounding> rounding_in(Lanes lanes, SumRange range, std::int64_t divisor,
                                    Finish finish) {
  Rounding rounding{divisor / 2,
                    divisor,
                    0,
                    floored_log2(divisor),
                    0,
                    finish.drops_sign,
                    static_cast<std::int32_t>(finish.offset)};
  if (lanes == Lanes::i64) {
    return rounding;
  }
  const int bits = 8 * term_bytes(lanes);
  const std::int64_t unit = std::int64_t{1} << bits;
  const std::int64_t lift =
      divide_up(std::max<std::int64_t>(-range.lowest - rounding.start, 0), divisor);
  const std::int64_t most = range.highest + rounding.start + lift * divisor;
  const std::int64_t largest_quotient = std::max(lift, most / divisor - lift);
  if (most >= unit || largest_quotient + std::abs(rounding.offset) >= unit / 2 ||
      rounding.shift >= bits) {
    return std::nullopt;
  }
  if (divisor > 1) {
    rounding.lift = static_cast<std::int32_t>(lift);
    rounding.start += lift * divisor;
  }
  if (divisor != std::int64_t{1} << rounding.shift) {
    // The reciprocal is rounded up, and its excess must not add up to one step of the dividend.
    const std::int64_t one = unit << rounding.shift;
    const std::int64_t reciprocal = divide_up(one, divisor);
    if ((reciprocal * divisor - one) * most >= one) {
      return std::nullopt;
    }
    rounding.multiplier = static_cast<std::uint32_t>(reciprocal);
  }
  return rounding;
}

std::vector<Weight> laid_out(const std::vector<double>& values, int width) {
  std::vector<Weight> weights;
  weights.reserve(values.size());
  for (int i = 0; i < static_cast<int>(values.size()); ++i) {
    weights.push_back({i / width, i % width - width / 2, values[i]});
  }
  return weights;
}

RowSum::RowSum(Sum form, std::vector<Weight> weights, int step)
    : sum_(form), pixel_bytes_(step * term_bytes(form.lanes)) {
  form.lanes == Lanes::pairs ? add_in_pairs(weights) : add_plainly(std::move(weights));
  sum_.all_terms = static_cast<int>(terms_.size());
}

const Sum& RowSum::over(const u8* const* rows, u8* out) {
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    const auto& [first, twin] = places_[i];
    terms_[i].row = rows[first.row] + first.offset;
    terms_[i].twin = rows[twin.row] + twin.offset;
  }
  sum_.terms = terms_.data();
  sum_.out = out;
  return sum_;
}

void RowSum::add(const Weight& first, const Weight& twin, std::uint32_t bits) {
  places_.push_back({{first.row, first.x * pixel_bytes_}, {twin.row, twin.x * pixel_bytes_}});
  terms_.push_back({nullptr, nullptr, bits});
}

void RowSum::add_plainly(std::vector<Weight> weights) {
  std::stable_sort(weights.begin(), weights.end(),
                   [](const Weight& a, const Weight& b) { return a.value < b.value; });
  for (const Weight& weight : weights) {
    if (weight.value == 1) {
      add(weight, weight, 0);
      ++sum_.unit_terms;
    }
  }
  std::vector<Weight> singles;
  for (const Weight& weight : weights) {
    if (!singles.empty() && singles.back().value == weight.value) {
      add(singles.back(), weight, bits_of_weight(weight.value));
      ++sum_.twin_terms;
      singles.pop_back();
    } else if (weight.value != 0 && weight.value != 1) {
      singles.push_back(weight);
    }
  }
  for (const Weight& weight : singles) {
    add(weight, weight, bits_of_weight(weight.value));
  }
}

void RowSum::add_in_pairs(const std::vector<Weight>& weights) {
  for (auto first = weights.begin(); first != weights.end();) {
    const bool has_second = first + 1 != weights.end() && first[1].row == first->row;
    const auto [low, high] = low_and_high(first->value);
    const auto [next_low, next_high] = low_and_high(has_second ? first[1].value : 0);
    if ((low | high | next_low | next_high) != 0) {
      add(*first, *first, in_halves(low, next_low));
      terms_.back().high_weight = in_halves(high, next_high);
      sum_.has_high_weights |= terms_.back().high_weight != 0;
    }
    first += has_second ? 2 : 1;
  }
  // Pairing took 2^15 from every sample.
  for (const Weight& weight : weights) {
    sum_.rounding.start += static_cast<std::int64_t>(weight.value) * 0x8000;
  }
}

std::uint32_t RowSum::bits_of_weight(double weight) const {
  if (sum_.lanes == Lanes::f32) {
    return bits_of(static_cast<float>(weight));
  }
  const auto whole = static_cast<std::int64_t>(weight);
  return sum_.lanes == Lanes::u16 ? in_halves(whole, whole) : static_cast<std::uint32_t>(whole);
}

} // namespace rowflow::detail::cpu
