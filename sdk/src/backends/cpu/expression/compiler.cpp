#include "backends/cpu/expression/compiler.hpp"

#include "image/layout.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <optional>
#include <tuple>

namespace rowflow::detail::cpu::program {
namespace {

constexpr float kTrue = 255;

/// The code that gives the same with its operand and the accumulator exchanged.
std::optional<Code> reversed(Code code) {
  switch (code) {
  case Code::subtract:
    return Code::subtract_from;
  case Code::divide:
    return Code::divide_into;
  case Code::less:
    return Code::greater;
  case Code::at_most:
    return Code::at_least;
  case Code::ratio:
  case Code::recall:
  case Code::shift_right:
    return std::nullopt;
  default:
    return code;
  }
}

/// The code that widens an operand of bytes as it goes.
std::optional<Code> with_bytes(Code code) {
  switch (code) {
  case Code::add:
    return Code::add_u8;
  case Code::subtract:
    return Code::subtract_u8;
  case Code::subtract_from:
    return Code::subtract_from_u8;
  case Code::multiply:
    return Code::multiply_u8;
  default:
    return std::nullopt;
  }
}

/// Writes steps on slots, and loads only what the accumulator does not hold already.
class Assembler {
public:
  int add(const Slot& slot) {
    slots_.push_back(slot);
    return static_cast<int>(slots_.size()) - 1;
  }
  int constant(Lane lane, float value) { return add({Slot::constant, lane, 0, value}); }
  [[nodiscard]] const Slot& slot(int number) const { return slots_[number]; }

  void load(int slot, Lane lane) {
    if (!holds(slot, lane)) {
      const Lane from = slots_[slot].lane;
      lane_ = lane;
      apply(is_as_wide(slot, lane) ? Code::load
            : from == Lane::u8     ? Code::load_u8
            : from == Lane::i16    ? Code::load_i16
                                   : Code::load_u16,
            slot);
      held_ = slot;
    }
  }

  void apply(Code code, int first = -1, int second = -1, int amount = 0) {
    steps_.push_back({code, lane_, {first, second}, amount});
    held_ = -1;
  }

  void store(Code code, int slot) { steps_.push_back({code, lane_, {slot, -1}}); }

  /// The accumulator, in a new temporary.
  int keep() {
    held_ = add({Slot::temporary, lane_});
    store(Code::store, held_);
    return held_;
  }
  int keep_as_bytes(Code code) {
    if (lane_ == Lane::u8) {
      return keep();
    }
    const int bytes = add({Slot::temporary, Lane::u8});
    store(code, bytes);
    return bytes;
  }

  void combine(Code code, Lane lane, int a, int b, int amount = 0) {
    const auto is_usable = [&](int slot) {
      return is_as_wide(slot, lane) || (slots_[slot].lane == Lane::u8 && with_bytes(code));
    };
    if (const std::optional<Code> other = reversed(code);
        other && is_usable(a) && (holds(b, lane) || !is_usable(b))) {
      std::swap(a, b);
      code = *other;
    }
    b = is_usable(b) ? b : widened(b, lane);
    load(a, lane);
    apply(is_as_wide(b, lane) ? code : with_bytes(code).value(), b, -1, amount);
  }

  void choose(Lane lane, int condition, int yes, int no) {
    if (lane == Lane::u8 && holds(condition, lane)) {
      return apply(Code::select, yes, no);
    }
    const bool starts_from_no = is_as_wide(yes, lane) && (holds(no, lane) || !is_as_wide(no, lane));
    const int other = widened(starts_from_no ? yes : no, lane);
    load(starts_from_no ? no : yes, lane);
    apply(starts_from_no ? Code::replace_where : Code::replace_unless, other, condition);
  }

  /// Without the stores of temporaries that only the accumulator passed on.
  void finish(Program& program) {
    std::vector<int> mentions(slots_.size());
    for (const Step& step : steps_) {
      for (const int slot : step.slots) {
        if (slot >= 0) {
          ++mentions[slot];
        }
      }
    }
    std::copy_if(steps_.begin(), steps_.end(), std::back_inserter(program.steps),
                 [&](const Step& step) {
                   const int slot = step.slots[0];
                   return slot < 0 || slots_[slot].kind != Slot::temporary || mentions[slot] > 1;
                 });
    program.slots = std::move(slots_);
  }

private:
  [[nodiscard]] bool holds(int slot, Lane lane) const { return held_ == slot && lane_ == lane; }
  /// A number that both kinds of 16-bit lanes hold has the same bits in them.
  [[nodiscard]] bool is_as_wide(int slot, Lane lane) const {
    return size_of(slots_[slot].lane) == size_of(lane);
  }

  int widened(int slot, Lane lane) {
    if (is_as_wide(slot, lane)) {
      return slot;
    }
    const auto [entry, is_new] = widened_.try_emplace({slot, lane});
    if (is_new) {
      load(slot, lane);
      entry->second = keep();
    }
    return entry->second;
  }

  std::vector<Slot> slots_;
  std::vector<Step> steps_;
  std::map<std::pair<int, Lane>, int> widened_;
  Lane lane_ = Lane::u8;
  int held_ = -1;
};

/// Goes down from the results, so that most operands are made just before they are used.
class Compiler {
public:
  explicit Compiler(const Expression& expression)
      : expression_(expression), forms_(forms_of(expression)), made_(forms_.all.size(), -1) {}

  Program run(int results) {
    const SampleType type = sample_type(expression_.output);
    const Lane lane = type == SampleType::u8    ? Lane::u8
                      : type == SampleType::u16 ? Lane::u16
                                                : Lane::f32;
    for (int i = 0; i < results; ++i) {
      const int number = forms_.results[i];
      if (expression_.has(Op::last)) {
        code_.load(fetch(number, Lane::f32), Lane::f32);
        code_.store(Code::store_state, code_.add({Slot::state, Lane::f32, i}));
      }
      const Code store = lane == Lane::f32 ? load_float_result(number) : load_result(number, lane);
      code_.store(store, code_.add({Slot::result, lane, i}));
    }
    Program program{std::move(forms_.all), {}, {}};
    code_.finish(program);
    return program;
  }

private:
  [[nodiscard]] const Form& form_of(int number) const { return forms_.all[number]; }

  // These two leave a result in the accumulator, and give the code that stores it.

  Code load_float_result(int number) {
    code_.combine(Code::add, Lane::f32, fetch(number, Lane::f32), code_.constant(Lane::f32, 0));
    return Code::store;
  }

  Code load_result(int number, Lane to) {
    const Form& form = form_of(number);
    const auto [a, b, c] = form.term.operands;
    const Op op = form.term.op;
    if (form.kind == Form::varying && (op == Op::add || op == Op::subtract) &&
        form_of(a).fits(to) && form_of(b).fits(to)) {
      const int first = fetch(a, to);
      code_.combine(op == Op::add ? Code::add : Code::subtract, to, first, fetch(b, to));
      return Code::store;
    }
    const int places = std::max(form.places, 0);
    const double half = places > 0 ? std::ldexp(0.5, places) : 0;
    const Lane lane = form.places == Form::kFloat
                          ? Lane::f32
                          : lane_for(std::ldexp(form.range.low, places),
                                     std::ldexp(form.range.high, places) + half,
                                     places > 0 || to == Lane::u16 ? Lane::i16 : Lane::u8);
    code_.load(fetch(number, lane, places), lane);
    const auto apply = [&](Code code, double value, int amount = 0) {
      code_.apply(code, code_.constant(lane, static_cast<float>(value)), -1, amount);
    };
    if (lane != Lane::f32 && places > 0) {
      apply(Code::shift_right, half, places);
    }
    if (form.range.may_be_nan && lane == Lane::f32) {
      apply(Code::greatest_number, 0);
    } else if (form.range.low < 0 && to == Lane::u16 && lane == Lane::i16) {
      apply(Code::greatest, 0);
    }
    if (lane == Lane::f32 ? form.range.high > 0x1p30 : to == Lane::u8 && lane == Lane::u16) {
      apply(Code::least, to == Lane::u8 ? 0xff : 0xffff);
    }
    return size_of(lane) == size_of(to) ? Code::store
           : to == Lane::u8             ? Code::store_u8
                                        : Code::store_u16;
  }

  /// A slot with a number, in those lanes or in narrower ones. Floats have no `places`.
  int fetch(int number, Lane lane, int places = 0) {
    const Form& form = form_of(number);
    places = lane == Lane::f32 ? 0 : places;
    const auto [entry, is_new] = fetched_.try_emplace({number, lane, places});
    int& slot = entry->second;
    if (!is_new) {
      return slot;
    }
    if (form.kind != Form::varying) {
      return slot = block(number, lane, std::ldexp(1.0F, places));
    }
    slot = made(number);
    if (const int shift = places - std::max(form.places, 0); shift != 0) {
      code_.load(slot, lane);
      code_.apply(Code::multiply, code_.constant(lane, std::ldexp(1.0F, shift)));
      slot = code_.keep();
    } else if (const Lane from = code_.slot(slot).lane; size_of(from) > size_of(lane)) {
      code_.load(slot, from);
      slot = code_.keep_as_bytes(Code::store_u8);
    }
    return slot;
  }

  int block(int number, Lane lane, float factor) {
    const Form& form = form_of(number);
    return form.kind == Form::known ? code_.constant(lane, form.term.value * factor)
                                    : code_.add({Slot::uniform, lane, number, factor});
  }

  int condition(int number) {
    return form_of(number).kind == Form::varying ? made(number) : block(number, Lane::u8, kTrue);
  }

  int operand(const Form& form, int i) {
    const int number = form.term.operands[i];
    return form.term.op >= Op::both ? condition(number)
                                    : fetch(number, form.lane, forms_.places_of_operand(form, i));
  }

  int made(int number) {
    if (made_[number] < 0) {
      made_[number] = make(number);
    }
    return made_[number];
  }

  int make(int number) {
    const Form& form = form_of(number);
    const auto may_be_nan = [&] {
      return form_of(form.term.operands[0]).range.may_be_nan ||
             form_of(form.term.operands[1]).range.may_be_nan;
    };
    switch (form.term.op) {
    case Op::last:
      code_.load(operand(form, 0), Lane::f32);
      code_.apply(Code::recall, code_.add({Slot::input, Lane::f32, number}));
      return code_.keep();
    case Op::add:
      return binary(Code::add, form);
    case Op::subtract:
      return binary(Code::subtract, form);
    case Op::multiply:
      return product(form);
    case Op::divide:
      return quotient(form);
    case Op::least:
      return binary(may_be_nan() ? Code::least_number : Code::least, form);
    case Op::greatest:
      return binary(may_be_nan() ? Code::greatest_number : Code::greatest, form);
    case Op::magnitude:
      return form.is_distance ? binary(Code::distance, form) : unary(Code::magnitude, form);
    case Op::floor:
    case Op::round:
      return whole(form);
    case Op::root:
      return unary(Code::root, form);
    case Op::ratio:
      return binary(Code::ratio, form, static_cast<int>(form_of(form.term.operands[2]).term.value));
    case Op::choose:
      return choice(form);
    case Op::less:
      return comparison(Code::less, form);
    case Op::at_most:
      return comparison(Code::at_most, form);
    case Op::equal:
    case Op::unequal:
      return comparison(Code::equal, form);
    case Op::both:
      return binary(Code::both, form);
    case Op::either:
      return binary(Code::either, form);
    case Op::opposite:
      return unary(Code::opposite, form);
    default:
      return code_.add({Slot::input, form.lane, number});
    }
  }

  int unary(Code code, const Form& form) {
    code_.load(operand(form, 0), form.lane);
    code_.apply(code);
    return code_.keep();
  }

  void combine(Code code, const Form& form, int amount = 0) {
    const int first = operand(form, 0);
    code_.combine(code, form.lane, first, operand(form, 1), amount);
  }

  int binary(Code code, const Form& form, int amount = 0) {
    combine(code, form, amount);
    return code_.keep();
  }

  int comparison(Code code, const Form& form) {
    combine(code, form);
    if (form.term.op == Op::unequal) {
      code_.apply(Code::opposite);
    }
    return code_.keep_as_bytes(Code::store_condition);
  }

  [[nodiscard]] bool is_constant(int slot, float value) const {
    return code_.slot(slot).kind == Slot::constant && code_.slot(slot).value == value;
  }

  /// Halving an integer only moves its point.
  int product(const Form& form) {
    const int a = operand(form, 0);
    const int b = operand(form, 1);
    return is_constant(a, 1) ? b : is_constant(b, 1) ? a : binary(Code::multiply, form);
  }

  int quotient(const Form& form) {
    const int dividend = operand(form, 0);
    int divisor = operand(form, 1);
    const Form& below = form_of(form.term.operands[1]);
    const bool is_from_integer = below.kind == Form::varying && below.places != Form::kFloat;
    if (!is_from_integer && below.range.low <= 0 && below.range.high >= 0) {
      // That makes a negative zero positive.
      code_.combine(Code::add, Lane::f32, divisor, code_.constant(Lane::f32, 0));
      divisor = code_.keep();
    }
    code_.combine(Code::divide, Lane::f32, dividend, divisor);
    return code_.keep();
  }

  int whole(const Form& form) {
    const bool rounds = form.term.op == Op::round;
    if (form.lane == Lane::f32) {
      return unary(rounds ? Code::round : Code::floor, form);
    }
    const int places = forms_.places_of_operand(form, 0);
    code_.combine(Code::shift_right, form.lane, operand(form, 0),
                  code_.constant(form.lane, rounds ? std::ldexp(0.5F, places) : 0), places);
    return code_.keep();
  }

  /// A condition can stay in the accumulator only among bytes, so only there does it come last.
  int choice(const Form& form) {
    if (form.lane != Lane::u8) {
      condition(form.term.operands[0]);
    }
    const int yes = operand(form, 1);
    const int no = operand(form, 2);
    const int holds = condition(form.term.operands[0]);
    if (form.lane == Lane::u8 && is_constant(yes, kTrue) && is_constant(no, 0)) {
      return holds;
    }
    code_.choose(form.lane, holds, yes, no);
    return code_.keep();
  }

  const Expression& expression_;
  Forms forms_;
  Assembler code_;
  std::vector<int> made_; ///< The slot of each varying form.
  std::map<std::tuple<int, Lane, int>, int> fetched_;
};

} // namespace

Program compile(const Expression& expression, int results) {
  return Compiler(expression).run(results);
}

} // namespace rowflow::detail::cpu::program
