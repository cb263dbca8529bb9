#include "backends/cpu/rows/mask_forms.hpp"

#include "backends/cpu/rows/window.hpp"

namespace rowflow::detail::cpu {
namespace {

/// In the first of these lanes that can, or else in 64 bits.
Sum integer_form(const std::vector<Lanes>& choices, SumRange range, std::int64_t divisor,
                 Finish finish) {
  const auto fit = std::find_if(choices.begin(), choices.end(), [&](Lanes lanes) {
    return rounding_in(lanes, range, divisor, finish).has_value();
  });
  Sum form = plain_form(fit != choices.end() ? *fit : Lanes::i64);
  form.rounding = rounding_in(form.lanes, range, divisor, finish).value();
  return form;
}

/// Of the sum that gives a mask's samples. `wider` is for one that 16 bits cannot hold.
Sum last_form(const WeightedSum& mask, SampleType type, SumRange range, Lanes wider) {
  const bool may_be_narrow = type == SampleType::u8 && mask.weights.column_shift == 0;
  Sum form = integer_form(may_be_narrow ? std::vector{Lanes::u16, wider} : std::vector{wider},
                          range, static_cast<std::int64_t>(mask.weights.divisor), mask.finish);
  form.result = type;
  return form;
}

Sum last_float_form(const WeightedSum& mask) {
  Sum form = plain_form(Lanes::f32);
  form.scaling = {static_cast<float>(1 / mask.weights.divisor), mask.finish.drops_sign,
                  static_cast<float>(mask.finish.offset)};
  return form;
}

bool fits_16_bits(SumRange range) { return range.lowest >= 0 && range.highest <= 0xffff; }

} // namespace

Sum plain_form(Lanes lanes) {
  Sum form;
  form.lanes = lanes;
  return form;
}

Sum dense_form(const WeightedSum& mask, SampleType type) {
  return type == SampleType::f32
             ? last_float_form(mask)
             : last_form(mask, type, range_of(mask.weights.all, {0, sample_max(type)}),
                         Lanes::pairs);
}

SeparableForms separable_forms(const WeightedSum& mask, SampleType type) {
  if (type == SampleType::f32) {
    return {plain_form(Lanes::f32), last_float_form(mask)};
  }
  const Weights& weights = mask.weights;
  const std::int64_t unit = std::int64_t{1} << weights.column_shift;
  const SumRange sums = range_of(weights.column, {0, sample_max(type)});
  const SumRange terms{rounded_quotient(sums.lowest, unit), rounded_quotient(sums.highest, unit)};
  const bool has_runs =
      is_all_ones(weights.row) && run_length(static_cast<int>(weights.row.size())) > 1;
  const Sum row = last_form(mask, type, range_of(weights.row, terms),
                            fits_16_bits(terms) && !has_runs ? Lanes::pairs : Lanes::i32);
  if (unit == 1) {
    return {plain_form(row.lanes == Lanes::u16 || fits_16_bits(sums) ? Lanes::u16 : Lanes::i32),
            row};
  }
  Sum column = integer_form({Lanes::i32}, sums, unit, {});
  column.result = row.lanes == Lanes::pairs ? std::optional(SampleType::u16) : std::nullopt;
  return {column, row};
}

bool is_all_ones(const std::vector<double>& weights) {
  return std::all_of(weights.begin(), weights.end(), [](double weight) { return weight == 1; });
}

} // namespace rowflow::detail::cpu
