#include "backends/cuda/budget.hpp"
#include "backends/cuda/codegen/device_stage.hpp"
#include "common/arithmetic.hpp"

#include <algorithm>

namespace rowflow::detail::cuda {
namespace {

/// `Halves` are exact to 2048, and a bound to compare with may have to lie beyond them.
constexpr double kMostNarrow = 2047;
/// A factor that can be scaled by the unit of `Halves` with no overflow.
constexpr double kMostScalable = 1e30;

std::string_view function_of(Term::Op op) {
  constexpr std::string_view kNames[] = {"add",      "subtract",  "multiply", "divide",  "least",
                                         "greatest", "magnitude", "below",    "nearest", "root",
                                         "ratio",    "choose",    "less",     "at_most", "equal",
                                         "unequal",  "both",      "either",   "opposite"};
  static_assert(std::size(kNames) == Term::opposite - Term::add + 1);
  return kNames[op - Term::add];
}

/// Writes a line for each term, in the narrowest form that gives the same result.
class FormulaWriter {
public:
  FormulaWriter(const Node& node, Orientation way)
      : expression_(*node.as<Expression>()), inputs_(node.inputs()), way_(way),
        ranges_(ranges_of(expression_)), taps_(inputs_.size()) {}

  std::string body() {
    std::string text;
    for (const Term& term : expression_.terms) {
      const Written written = write(term);
      if (term.op != Term::constant) {
        text += concat("    const auto t", is_narrow_.size(), " = ", written.text, ";\n");
      }
      is_narrow_.push_back(written.is_narrow);
      may_be_minus_zero_.push_back(written.is_narrow && may_give_minus_zero(term));
    }
    for (std::size_t channel = 0; channel < expression_.results.size(); ++channel) {
      const int result = expression_.results[channel];
      const TermRange& range = ranges_[result];
      if (expression_.has(Term::last)) {
        text += concat("    at.keep(", channel, ", ", wide(result), ");\n");
      }
      text += is_narrow_[result] && sample_type(expression_.output) == SampleType::u8
                  ? concat("    at.template ",
                           instantiate("put", range.low < 0 || may_be_minus_zero_[result],
                                       range.high > sample_max(SampleType::u8)),
                           '(', channel, ", ", narrow(result), ");\n")
                  : concat("    at.put(", channel, ", ", wide(result), ");\n");
    }
    return text;
  }

  /// These two are complete once the body is.
  [[nodiscard]] const std::vector<std::string>& fields() const { return fields_; }
  [[nodiscard]] const std::vector<std::string>& taps(std::size_t input) const {
    return taps_[input];
  }

private:
  /// A narrow number is `Halves`, and a narrow condition a `Mask`.
  struct Written {
    std::string text;
    bool is_narrow = false;
  };

  [[nodiscard]] bool is_constant(int term) const {
    return expression_.terms[term].op == Term::constant;
  }
  [[nodiscard]] int whole_value(int term) const {
    return static_cast<int>(expression_.terms[term].value);
  }

  [[nodiscard]] std::string narrow(int term) const {
    if (is_constant(term)) {
      return instantiate("whole", whole_value(term)) + "()";
    }
    return is_narrow_[term] ? concat('t', term) : concat("mask(t", term, ')');
  }

  [[nodiscard]] std::string wide(int term) const {
    if (is_constant(term)) {
      return instantiate("constant", concat(bits_of(expression_.terms[term].value), 'U')) + "()";
    }
    const bool is_condition = expression_.terms[term].is_condition();
    return is_narrow_[term] ? concat(is_condition ? "truths(t" : "wide(t", term, ')')
                            : concat('t', term);
  }

  /// As it is, for the functions that take `Halves` with floats.
  [[nodiscard]] std::string either(int term) const {
    return is_constant(term) ? wide(term) : concat('t', term);
  }

  [[nodiscard]] std::string call(const Term& term,
                                 std::string (FormulaWriter::*form)(int) const) const {
    std::vector<std::string> operands;
    for (const int operand : term.operands) {
      if (operand >= 0) {
        operands.push_back((this->*form)(operand));
      }
    }
    return concat(function_of(term.op), '(', join(operands, ", "), ')');
  }

  /// How many of the images come before an input, and how many of the tables.
  [[nodiscard]] std::pair<int, int> places_of(int input) const {
    const auto images =
        static_cast<int>(std::count_if(inputs_.begin(), inputs_.begin() + input,
                                       [](const Input& one) { return one.value->has_rows(); }));
    return {images, input - images};
  }

  Written write(const Term& term) {
    switch (term.op) {
    case Term::constant:
      return {"", ranges_[is_narrow_.size()].fits(kMostNarrow)};
    case Term::parameter:
      return {concat("at.parameter(", term.index, ')')};
    case Term::field:
      fields_.push_back(instantiate(
          "FieldAt",
          1 + divide_up<std::size_t>(expression_.parameters.size(), kernels::kMaxParameters) +
              places_of(term.input).second,
          term.index));
      return {concat("at.field(", fields_.size() - 1, ')')};
    case Term::sample:
      return write_sample(term);
    case Term::column:
      return {"at.column()"};
    case Term::row:
      return {"at.row()"};
    case Term::last:
      return {concat("at.last(", term.index, ", ", wide(term.operands[0]), ')')};
    default:
      return term.is_condition() ? write_condition(term) : write_number(term);
    }
  }

  Written write_sample(const Term& term) {
    const Input& input = inputs_[term.input];
    std::size_t channel = input.part == Input::alpha ? 0 : term.index;
    if (input.access.kind == AccessPattern::window) {
      std::vector<std::string>& taps = taps_[term.input];
      taps.push_back(instantiate("Tap", channel, way_.flip_x ? -term.dx : term.dx,
                                 way_.flip_y ? -term.dy : term.dy));
      channel = taps.size() - 1;
    }
    return {
        concat("at.template ", instantiate("sample", places_of(term.input).first, channel), "()"),
        sample_type(input.value->info) == SampleType::u8};
  }

  [[nodiscard]] Written write_condition(const Term& term) const {
    const int a = term.operands[0];
    const int b = term.operands[1] >= 0 ? term.operands[1] : a;
    const bool joins = term.op >= Term::both;
    if (joins ? is_narrow_[a] || is_narrow_[b] : is_narrow_[a] && is_narrow_[b]) {
      return {call(term, &FormulaWriter::narrow), true};
    }
    // A whole number is less than another exactly when it is less than that one rounded up.
    if (term.op == Term::less || term.op == Term::at_most) {
      const auto bound = [&](int operand, bool upward) {
        return concat(instantiate("bound", upward), '(', wide(operand), ')');
      };
      const bool is_strict = term.op == Term::less;
      if (is_narrow_[a] && ranges_[b].is_uniform) {
        return {concat(function_of(term.op), '(', narrow(a), ", ", bound(b, is_strict), ')'), true};
      }
      if (is_narrow_[b] && ranges_[a].is_uniform) {
        return {concat(function_of(term.op), '(', bound(a, !is_strict), ", ", narrow(b), ')'),
                true};
      }
    }
    return {call(term, &FormulaWriter::wide)};
  }

  [[nodiscard]] Written write_number(const Term& term) const {
    const auto [a, b, c] = term.operands;
    if (term.op == Term::ratio) {
      return {concat(instantiate("ratio", whole_value(c)), '(', narrow(a), ", ", narrow(b), ')'),
              true};
    }
    const auto is_narrow = [this](int operand) { return operand < 0 || is_narrow_[operand]; };
    if (ranges_[is_narrow_.size()].fits(kMostNarrow) && (term.op == Term::choose || is_narrow(a)) &&
        is_narrow(b) && is_narrow(c)) {
      if (term.op == Term::floor || term.op == Term::round) {
        return {narrow(a), true};
      }
      if (term.op != Term::multiply) {
        return {call(term, &FormulaWriter::narrow), true};
      }
      for (const auto& [factor, other] : {std::pair{a, b}, {b, a}}) {
        if (is_constant(factor) && whole_value(factor) != 0) {
          return {concat(instantiate("times", whole_value(factor)), '(', narrow(other), ')'), true};
        }
      }
    }
    return {write_wide(term)};
  }

  /// Whether it is 0, or far from overflowing and from subnormal floats.
  [[nodiscard]] bool is_ordinary(int term) const {
    constexpr double kLargest = 1e12;
    const TermRange& range = ranges_[term];
    return range.fits(kLargest) ||
           (!range.may_be_nan && range.low >= 1 / kLargest && range.high <= kLargest);
  }

  [[nodiscard]] std::string write_wide(const Term& term) const {
    const auto [a, b, c] = term.operands;
    if (term.op == Term::divide) {
      const bool may_be_zero = ranges_[b].low <= 0 && ranges_[b].high >= 0;
      if (is_ordinary(a) && is_ordinary(b)) {
        return concat(instantiate("divide_ordinary", may_be_zero), '(', wide(a), ", ", wide(b),
                      ')');
      }
      return concat("divide(", wide(a), may_be_zero ? ", plain(" : ", (", wide(b), "))");
    }
    const auto is_halves = [this](int operand) {
      return is_narrow_[operand] && !is_constant(operand);
    };
    const auto is_scalable = [this](int operand) {
      const TermRange& range = ranges_[operand];
      return range.is_uniform && range.low > -kMostScalable && range.high < kMostScalable;
    };
    const bool is_sum = term.op == Term::add || term.op == Term::subtract;
    if (is_sum && is_halves(a) && is_halves(b)) {
      return concat(function_of(term.op), '(', narrow(a), ", ", wide(b), ')');
    }
    const bool mixes = is_sum || (term.op == Term::multiply && is_halves(a) != is_halves(b) &&
                                  is_scalable(is_halves(a) ? b : a));
    return call(term, mixes ? &FormulaWriter::either : &FormulaWriter::wide);
  }

  [[nodiscard]] bool may_give_minus_zero(const Term& term) const {
    if (term.op == Term::multiply &&
        (ranges_[term.operands[0]].low < 0 || ranges_[term.operands[1]].low < 0)) {
      return true;
    }
    return term.op != Term::magnitude &&
           std::any_of(term.operands.begin(), term.operands.end(), [this](int operand) {
             return operand >= 0 && may_be_minus_zero_[operand] &&
                    !expression_.terms[operand].is_condition();
           });
  }

  const Expression& expression_;
  std::vector<Input> inputs_;
  Orientation way_;
  std::vector<TermRange> ranges_;
  std::vector<bool> is_narrow_;
  std::vector<bool> may_be_minus_zero_;
  std::vector<std::string> fields_;
  std::vector<std::vector<std::string>> taps_;
};

} // namespace

FormulaText::FormulaText(const Node& node, Orientation way, std::string_view name) {
  const Expression& expression = *node.as<Expression>();
  FormulaWriter writer(node, way);
  definition =
      concat("struct ", name, " {\n  template <class Pixels> static __forceinline__ void ",
             "apply(const Pixels& at) {\n    using namespace terms;\n", writer.body(), "  }\n};\n");
  std::vector<std::string> constants{
      std::string(name), concat(device_name(sample_type(expression.output))),
      concat(expression.results.size()), concat(expression.has(Term::last))};
  constants.insert(constants.end(), writer.fields().begin(), writer.fields().end());
  stage = instantiate("Compute", join(constants, ", "));
  for (const Input& input : node.inputs()) {
    const std::vector<std::string>& taps = writer.taps(windows.size());
    windows.push_back(
        taps.empty()
            ? ""
            : instantiate(reads_from_tile(input) ? "NeighboursInTile" : "NeighboursInRegisters",
                          instantiate("Radii", input.access.radius_x, input.access.radius_y),
                          border_name(input.access.border), join(taps, ", ")));
  }
}

} // namespace rowflow::detail::cuda
