#include "graph/expression.hpp"

#include <algorithm>

namespace rowflow::detail {
namespace {

float rounded_upward(float value) {
  const float below = std::floor(value);
  return below + (value - below >= 0.5F ? 1.0F : 0.0F);
}

float fixed_ratio(float a, float b, float c) {
  constexpr double kOne = 4096;
  return static_cast<float>(std::floor(a * std::round(kOne * c / b) / kOne + 0.5));
}

bool is_bounded(const TermRange& range) {
  return !range.may_be_nan && std::isfinite(range.low) && std::isfinite(range.high);
}

TermRange range_of_value(float value) {
  return {value, value, std::floor(value) == value, false, true};
}

/// For arithmetic that is monotonic in each operand, so that its extremes lie at the corners.
TermRange range_at_corners(Term::Op op, const TermRange& a, const TermRange& b) {
  if (!is_bounded(a) || !is_bounded(b) || (op == Term::divide && b.low <= 0 && b.high >= 0)) {
    return {};
  }
  TermRange range{HUGE_VAL, -HUGE_VAL, a.is_whole && b.is_whole && op != Term::divide, false};
  for (const double left : {a.low, a.high}) {
    for (const double right : {b.low, b.high}) {
      const double corner = evaluate(op, static_cast<float>(left), static_cast<float>(right), 0);
      range.low = std::min(range.low, corner);
      range.high = std::max(range.high, corner);
    }
  }
  return range;
}

TermRange range_of_either(const TermRange& a, const TermRange& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high), a.is_whole && b.is_whole,
          a.may_be_nan || b.may_be_nan};
}

TermRange range_of_extreme(Term::Op op, const TermRange& a, const TermRange& b) {
  TermRange range = range_of_either(a, b);
  range.may_be_nan = a.may_be_nan && b.may_be_nan;
  // An operand bounds the result unless it may be NaN, and so be passed over.
  for (const TermRange* operand : {&a, &b}) {
    if (!operand->may_be_nan && op == Term::least) {
      range.high = std::min(range.high, operand->high);
    } else if (!operand->may_be_nan) {
      range.low = std::max(range.low, operand->low);
    }
  }
  return range;
}

TermRange range_of_operation(Term::Op op, const TermRange& a, const TermRange& b,
                             const TermRange& c) {
  const auto at = [op](double end) { return evaluate(op, static_cast<float>(end), 0, 0); };
  switch (op) {
  case Term::add:
  case Term::subtract:
  case Term::multiply:
  case Term::divide:
    return range_at_corners(op, a, b);
  case Term::least:
  case Term::greatest:
    return range_of_extreme(op, a, b);
  case Term::magnitude:
    return {std::max({a.low, -a.high, 0.0}), std::max(a.high, -a.low), a.is_whole, a.may_be_nan};
  case Term::floor:
  case Term::round:
    return {at(a.low), at(a.high), true, a.may_be_nan};
  case Term::root:
    return {0, at(std::max(a.high, 0.0)), false, a.may_be_nan || a.low < 0};
  case Term::ratio:
    return {a.low < 0 ? -c.high : 0, a.high > b.high ? 5 * c.high : c.high, true, false};
  case Term::choose:
    return range_of_either(b, c);
  default:
    return {0, 1, true, false};
  }
}

} // namespace

float evaluate(Term::Op op, float a, float b, float c) {
  const auto truth = [](bool holds) { return holds ? 1.0F : 0.0F; };
  switch (op) {
  case Term::add:
    return a + b;
  case Term::subtract:
    return a - b;
  case Term::multiply:
    return a * b;
  case Term::divide:
    return a / (b + 0.0F);
  case Term::least:
    return std::isnan(a) || b < a ? b : a;
  case Term::greatest:
    return std::isnan(a) || b > a ? b : a;
  case Term::magnitude:
    return std::abs(a);
  case Term::floor:
    return std::floor(a);
  case Term::round:
    return rounded_upward(a);
  case Term::root:
    return std::sqrt(a);
  case Term::ratio:
    return fixed_ratio(a, b, c);
  case Term::choose:
    return a != 0 ? b : c;
  case Term::less:
    return truth(a < b);
  case Term::at_most:
    return truth(a <= b);
  case Term::equal:
    return truth(a == b);
  case Term::unequal:
    return truth(a != b);
  case Term::both:
    return truth(a != 0 && b != 0);
  case Term::either:
    return truth(a != 0 || b != 0);
  default:
    return truth(a == 0);
  }
}

bool Expression::has(Term::Op op) const {
  return std::any_of(terms.begin(), terms.end(), [op](const Term& term) { return term.op == op; });
}

std::pair<int, int> Expression::radii(int input) const {
  std::pair<int, int> most;
  for (const Term& term : terms) {
    if (term.op == Term::sample && term.input == input) {
      most = {std::max(most.first, std::abs(term.dx)), std::max(most.second, std::abs(term.dy))};
    }
  }
  return most;
}

std::vector<TermRange> ranges_of(const Expression& expression, bool fixes_parameters) {
  std::vector<TermRange> ranges;
  ranges.reserve(expression.terms.size());
  const TermRange none = range_of_value(0);
  for (const Term& term : expression.terms) {
    const auto operand = [&](int i) {
      return term.operands[i] < 0 ? none : ranges[term.operands[i]];
    };
    TermRange range;
    if (term.op == Term::constant) {
      range = range_of_value(term.value);
    } else if (term.op == Term::parameter) {
      range = fixes_parameters
                  ? range_of_value(expression.parameters[term.index])
                  : TermRange{-kLargestParameter, kLargestParameter, false, false, true};
    } else if (term.op == Term::field) {
      range.is_uniform = true;
    } else if (term.op == Term::sample && std::isfinite(term.value)) {
      range = {0, term.value, true, false};
    } else if (term.op == Term::column || term.op == Term::row) {
      range = {0, kMaxSide, true, false};
    } else if (term.op >= Term::add) {
      range = range_of_operation(term.op, operand(0), operand(1), operand(2));
      range.is_uniform = operand(0).is_uniform && operand(1).is_uniform && operand(2).is_uniform;
    }
    ranges.push_back(range);
  }
  return ranges;
}

int TermList::add(const Term& term) {
  const auto [entry, is_new] = numbers_.emplace(term, static_cast<int>(terms_.size()));
  if (is_new) {
    terms_.push_back(term);
  }
  return entry->second;
}

int TermList::apply(Term::Op op, int a, int b, int c) {
  Term term{op, {a, b, c}};
  std::array<float, 3> values{};
  bool is_constant = op < Term::choose;
  for (std::size_t i = 0; i < values.size() && term.operands[i] >= 0; ++i) {
    int& operand = term.operands[i];
    const bool takes_condition = op >= Term::both || (op == Term::choose && i == 0);
    if (takes_condition && !is_condition(operand)) {
      operand = apply(Term::unequal, operand, constant(0));
    } else if (!takes_condition && is_condition(operand)) {
      const int one = constant(1);
      operand = apply(Term::choose, operand, one, constant(0));
    }
    is_constant = is_constant && terms_[operand].op == Term::constant;
    values[i] = terms_[operand].value;
  }
  const float result = is_constant ? evaluate(op, values[0], values[1], values[2]) : NAN;
  return std::isfinite(result) ? constant(result + 0.0F) : add(term);
}

void TermList::finish(const std::vector<int>& results, Expression& expression) const {
  // Depth first, so that the order does not depend on that in which a compiler evaluates arguments.
  std::vector<int> renumbered(terms_.size(), -1);
  std::vector<int> waiting(results.rbegin(), results.rend());
  while (!waiting.empty()) {
    const int number = waiting.back();
    Term term = terms_[number];
    const auto* lacking =
        std::find_if(term.operands.begin(), term.operands.end(),
                     [&](int operand) { return operand >= 0 && renumbered[operand] < 0; });
    if (lacking != term.operands.end()) {
      waiting.push_back(*lacking);
      continue;
    }
    waiting.pop_back();
    if (renumbered[number] < 0) {
      for (int& operand : term.operands) {
        operand = operand < 0 ? operand : renumbered[operand];
      }
      renumbered[number] = static_cast<int>(expression.terms.size());
      expression.terms.push_back(term);
    }
  }
  for (const int result : results) {
    expression.results.push_back(renumbered[result]);
  }
}

} // namespace rowflow::detail
