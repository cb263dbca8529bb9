#include "backends/cpu/expression/forms.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

namespace rowflow::detail::cpu::program {
namespace {

/// With more, the factor that aligns two numbers would not fit 16 bits.
constexpr int kMostPlaces = 14;

bool is_comparison(Op op) { return op >= Op::less && op <= Op::unequal; }

/// Those of a term's operands that are numbers in its lanes.
std::pair<int, int> numeric_operands(const detail::Term& term) {
  return term.op == Op::choose ? std::pair(1, 3) : std::pair(0, term.operands[1] < 0 ? 1 : 2);
}

class Analysis {
public:
  Forms run(const Expression& expression) {
    const std::vector<TermRange> ranges = ranges_of(expression, true);
    std::vector<int> numbers;
    for (detail::Term term : expression.terms) {
      for (int& operand : term.operands) {
        operand = operand < 0 ? operand : numbers[operand];
      }
      numbers.push_back(term.op == Op::constant ? known(term.value)
                        : term.op == Op::parameter
                            ? known(expression.parameters[term.index])
                            : add({term, Form::varying, ranges[numbers.size()]}));
    }
    for (const int result : expression.results) {
      forms_.results.push_back(numbers[result]);
    }
    return std::move(forms_);
  }

private:
  [[nodiscard]] const Form& operand(const Form& form, int i) const {
    return forms_.all[form.term.operands[i]];
  }

  int append(const Form& form) {
    forms_.all.push_back(form);
    return static_cast<int>(forms_.all.size()) - 1;
  }

  int known(double number) {
    const auto value = static_cast<float>(number);
    Form form{{Op::constant, TermList::kNone, value}, Form::known};
    if (!std::isnan(value)) {
      form.range = {value, value, std::floor(value) == value, false};
    }
    for (int places = kMostPlaces; places >= 0 && std::isfinite(value); --places) {
      const double scaled = std::ldexp(double{value}, places);
      form.places = std::floor(scaled) == scaled ? places : form.places;
    }
    return append(form);
  }

  int add(Form form) {
    const Op op = form.term.op;
    form.kind = op >= Op::add                      ? Form::known
                : op == Op::field || op == Op::row ? Form::uniform
                                                   : Form::varying;
    std::array<float, 3> values{};
    for (int i = 0; i < 3 && form.term.operands[i] >= 0; ++i) {
      form.kind = std::max(form.kind, operand(form, i).kind);
      values[i] = operand(form, i).term.value;
    }
    if (form.kind == Form::known) {
      return known(evaluate(op, values[0], values[1], values[2]));
    }
    if (const std::optional<int> same = equivalent(form)) {
      return *same;
    }
    if (form.kind == Form::uniform || op < Op::last) {
      form.lane = lane_for(form.range.low, form.range.high);
      form.places = form.range.fits(0xffff) && form.lane != Lane::f32 ? 0 : Form::kFloat;
      form.lane = form.places == 0 ? form.lane : Lane::f32;
      return append(form);
    }
    if (is_comparison(op)) {
      if (const std::optional<bool> outcome = align_bound(form)) {
        return known(*outcome ? 1 : 0);
      }
    }
    simplify(form);
    choose_lanes(form);
    return append(form);
  }

  /// An earlier form that has the same value.
  [[nodiscard]] std::optional<int> equivalent(const Form& form) const {
    const Op op = form.term.op;
    const std::array<int, 3>& numbers = form.term.operands;
    if (op == Op::choose && operand(form, 0).kind == Form::known) {
      return numbers[operand(form, 0).term.value != 0 ? 1 : 2];
    }
    for (int i = 0; i < 2 && (op == Op::both || op == Op::either); ++i) {
      if (operand(form, i).kind == Form::known) {
        return numbers[(operand(form, i).term.value != 0) == (op == Op::either) ? i : 1 - i];
      }
    }
    if (((op == Op::floor || op == Op::round) && operand(form, 0).places == 0) ||
        (op == Op::magnitude && operand(form, 0).range.low >= 0)) {
      return numbers[0];
    }
    return std::nullopt;
  }

  /// Moves the bound of a comparison onto a value that its other side can have. Gives the outcome
  /// if that is always the same.
  std::optional<bool> align_bound(Form& form) {
    const int side = operand(form, 0).kind == Form::known ? 0 : 1;
    const Form& other = operand(form, 1 - side);
    const float bound = operand(form, side).term.value;
    if (operand(form, side).kind != Form::known || other.places == Form::kFloat) {
      return std::nullopt;
    }
    const Op op = form.term.op;
    const double scaled = std::ldexp(double{bound}, other.places);
    const bool is_equality = op == Op::equal || op == Op::unequal;
    if (is_equality && std::floor(scaled) != scaled) {
      return op == Op::unequal;
    }
    if (!(bound >= other.range.low && bound <= other.range.high)) {
      const auto any = static_cast<float>(other.range.low);
      return evaluate(op, side == 0 ? bound : any, side == 0 ? any : bound, 0) != 0;
    }
    const bool goes_up = (op == Op::less) == (side == 1);
    form.term.operands[side] =
        known(std::ldexp(goes_up ? std::ceil(scaled) : std::floor(scaled), -other.places));
    return std::nullopt;
  }

  void simplify(Form& form) {
    if (form.term.op == Op::divide && operand(form, 1).kind == Form::known) {
      const float divisor = operand(form, 1).term.value;
      int exponent = 0;
      if (std::abs(std::frexp(divisor, &exponent)) == 0.5F && std::isnormal(1 / divisor)) {
        form.term.op = Op::multiply;
        form.term.operands[1] = known(1 / divisor);
      }
    } else if (form.term.op == Op::magnitude) {
      const Form& inner = operand(form, 0);
      form.is_distance = inner.term.op == Op::subtract && operand(inner, 0).fits(Lane::u16) &&
                         operand(inner, 1).fits(Lane::u16);
      form.term.operands = form.is_distance ? inner.term.operands : form.term.operands;
    }
  }

  void choose_lanes(Form& form) const {
    const Op op = form.term.op;
    if (op >= Op::both) {
      form.lane = Lane::u8;
      return;
    }
    if (op == Op::last || op == Op::divide || op == Op::root) {
      return;
    }
    double low = 0;
    double high = 0;
    const auto hold = [&](const TermRange& range, int places) {
      low = std::min(low, std::ldexp(range.low, places));
      high = std::max(high, std::ldexp(range.high, places));
    };
    int places = 0;
    const auto [first, end] = numeric_operands(form.term);
    for (int i = first; i < end; ++i) {
      if (operand(form, i).places == Form::kFloat) {
        return;
      }
      const int own = forms_.places_of_operand(form, i);
      hold(operand(form, i).range, own);
      places = op == Op::multiply ? places + own : own;
    }
    const bool needs_words = places > 0 || op == Op::multiply;
    if (op == Op::floor || op == Op::round) {
      high += std::ldexp(0.5, std::exchange(places, 0));
    } else if (!is_comparison(op)) {
      hold(form.range, places);
    }
    const Lane lane = op == Op::ratio    ? Lane::i16
                      : form.is_distance ? (high <= 0xff ? Lane::u8 : Lane::u16)
                                         : lane_for(low, high, needs_words ? Lane::i16 : Lane::u8);
    if (lane != Lane::f32 && places <= kMostPlaces) {
      form.lane = lane;
      form.places = places;
    }
  }

  Forms forms_;
};

} // namespace

bool Form::fits(Lane lanes) const {
  return places == 0 && lane_for(range.low, range.high, lanes) == lanes;
}

int Forms::places_of_operand(const Form& form, int i) const {
  const auto places = [&](int number) { return all[form.term.operands[number]].places; };
  const auto [first, end] = numeric_operands(form.term);
  return form.term.op == Op::multiply ? places(i) : std::max(places(first), places(end - 1));
}

Forms forms_of(const Expression& expression) { return Analysis().run(expression); }

Lane lane_for(double low, double high, Lane least) {
  return least == Lane::u8 && low >= 0 && high <= 0xff            ? Lane::u8
         : least <= Lane::i16 && low >= -0x7fff && high <= 0x7fff ? Lane::i16
         : least <= Lane::u16 && low >= 0 && high <= 0xffff       ? Lane::u16
                                                                  : Lane::f32;
}

} // namespace rowflow::detail::cpu::program
