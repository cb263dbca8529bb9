#include "text/formula.hpp"

#include "common/arithmetic.hpp"
#include "common/text.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace rowflow::detail {
namespace {

struct FunctionName {
  std::string_view name;
  std::size_t least;
  std::size_t most;
  std::string_view example;
};

constexpr FunctionName kFunctionNames[] = {{"abs", 1, 1, "abs(a)"},
                                           {"min", 2, kMaxFormulaTerms, "min(a, b)"},
                                           {"max", 2, kMaxFormulaTerms, "max(a, b)"},
                                           {"clamp", 3, 3, "clamp(a, low, high)"},
                                           {"floor", 1, 1, "floor(a)"},
                                           {"round", 1, 1, "round(a)"},
                                           {"sqrt", 1, 1, "sqrt(a)"},
                                           {"mix", 3, 3, "mix(a, b, share)"},
                                           {"where", 3, 3, "where(condition, a, b)"}};

/// What other languages write, and what to write here.
constexpr std::pair<std::string_view, std::string_view> kForeignSigns[] = {
    {"**", "There is no power. Write a * a, or sqrt(a)."},
    {"^", "There is no power. Write a * a, or sqrt(a)."},
    {"&", "Write and."},
    {"|", "Write or."},
    {"!", "Write not."},
    {"~", "Write not."},
    {"=", "Write == to compare."},
    {"?", "Write where(condition, a, b)."}};

class FormulaParser {
public:
  FormulaParser(std::string_view text, const ChainSource& source, std::size_t offset)
      : text_(text), source_(source), offset_(offset) {}

  Formula parse() {
    disjunction();
    if (!rest().empty()) {
      expected("an operator such as + or >");
    }
    return terms_;
  }

private:
  using Rule = int (FormulaParser::*)();

  // From the loosest binding to the tightest. Each returns the number of its term.

  int disjunction() { return chain({"or"}, &FormulaParser::conjunction); }
  int conjunction() { return chain({"and"}, &FormulaParser::negation); }

  int negation() {
    const std::size_t at = here();
    return take("not") ? call("not", at, {nested(&FormulaParser::negation)}) : comparison();
  }

  int comparison() {
    const auto take_sign = [this] { return take_any({"<=", ">=", "==", "!=", "<", ">"}); };
    const int left = sum();
    const std::size_t at = here();
    const std::string_view sign = take_sign();
    if (sign.empty()) {
      return left;
    }
    const int right = sum();
    if (const std::size_t second = here(); !take_sign().empty()) {
      source_.fail_at(second, "comparisons do not chain. Write a < b and b < c.");
    }
    return call(sign, at, {left, right});
  }

  int sum() { return chain({"+", "-"}, &FormulaParser::product); }
  int product() { return chain({"*", "/", "%"}, &FormulaParser::signed_value); }

  int signed_value() {
    const std::size_t at = here();
    if (take("-")) {
      return call("negate", at, {nested(&FormulaParser::signed_value)});
    }
    return take("+") ? nested(&FormulaParser::signed_value) : value();
  }

  int value() {
    if (take("(")) {
      const int inner = nested(&FormulaParser::disjunction);
      require(")", "')'");
      return inner;
    }
    const std::size_t at = here();
    if (!rest().empty() && (is_digit(rest()[0]) || rest()[0] == '.')) {
      return append({FormulaTerm::number, at, "", number()});
    }
    const std::string word = name("a number, a name or '('");
    return take("(") ? function(word, at) : named(word, at);
  }

  int function(const std::string& word, std::size_t at) {
    const auto* known =
        std::find_if(std::begin(kFunctionNames), std::end(kFunctionNames),
                     [&](const FunctionName& function) { return function.name == word; });
    if (known == std::end(kFunctionNames)) {
      std::vector<std::string_view> names;
      for (const FunctionName& function : kFunctionNames) {
        names.push_back(function.name);
      }
      source_.fail_at(at, concat("unknown function '", word, "'.", suggestion(word, names),
                                 " The functions are: ", join(names, ", "), '.'));
    }
    std::vector<int> operands;
    do {
      operands.push_back(nested(&FormulaParser::disjunction));
    } while (take(","));
    require(")", "',' or ')'");
    if (operands.size() < known->least || operands.size() > known->most) {
      source_.fail_at(
          at, concat(word, " takes ", known->least, known->most > known->least ? " or more" : "",
                     known->least > 1 ? " values" : " value", ", as in ", known->example, '.'));
    }
    return call(word, at, std::move(operands));
  }

  int named(const std::string& word, std::size_t at) {
    FormulaTerm term{FormulaTerm::name, at, word};
    term.is_neighbour = take("[");
    if (term.is_neighbour) {
      term.dx = distance();
      require(",", "',', as in v[1, 0]");
      term.dy = distance();
      require("]", "']'");
    }
    while (take(".")) {
      const std::size_t member = here();
      term.members.push_back({name("a channel or a field after the dot"), member});
    }
    if (!term.members.empty() && rest().substr(0, 1) == "[") {
      source_.fail_at(here(), "the neighbour comes before the channel, as in v[1, 0].r.");
    }
    return append(std::move(term));
  }

  int distance() {
    const std::size_t at = here();
    const bool is_negative = take_any({"-", "+"}) == "-";
    const double size = !rest().empty() && is_digit(rest()[0]) ? number() : -1;
    if (size < 0 || size > kMaxNeighbourDistance || !is_whole(size)) {
      source_.fail_at(at, concat("a neighbour lies a whole number of pixels away, from ",
                                 -kMaxNeighbourDistance, " to ", kMaxNeighbourDistance, '.'));
    }
    return static_cast<int>(is_negative ? -size : size);
  }

  double number() {
    const std::size_t at = here();
    const std::string_view text = rest();
    std::size_t length = std::min(text.find_first_not_of("0123456789."), text.size());
    const std::string_view exponent = text.substr(length, 2);
    if (exponent == "e-" || exponent == "e+" || exponent == "E-" || exponent == "E+") {
      length = std::min(text.find_first_not_of("0123456789", length + 2), text.size());
    }
    length += name_length(text.substr(length));
    position_ += length;
    const std::optional<double> parsed = parse_number(text.substr(0, length));
    if (!parsed || *parsed > std::numeric_limits<float>::max()) {
      source_.fail_at(at, concat('\'', text.substr(0, length),
                                 parsed ? "' is too large for single precision."
                                        : "' is not a decimal number."));
    }
    return *parsed;
  }

  std::string name(std::string_view what) {
    std::string word = next_word();
    if (word.empty() || is_formula_keyword(word)) {
      expected(what);
    }
    position_ += word.size();
    return word;
  }

  /// Operands with any of `signs` between them, from left to right.
  int chain(std::initializer_list<std::string_view> signs, Rule operand) {
    int left = (this->*operand)();
    while (true) {
      const std::size_t at = here();
      const std::string_view sign = take_any(signs);
      if (sign.empty()) {
        return left;
      }
      left = call(sign, at, {left, (this->*operand)()});
    }
  }

  int nested(Rule rule) {
    if (++depth_ > kMaxFormulaNesting) {
      source_.fail_at(here(),
                      concat("an expression can be nested only ", kMaxFormulaNesting, " deep."),
                      ErrorCode::limit_exceeded);
    }
    const int term = (this->*rule)();
    --depth_;
    return term;
  }

  int call(std::string_view word, std::size_t at, std::vector<int> operands) {
    return append({FormulaTerm::call, at, std::string(word), 0, std::move(operands)});
  }

  int append(FormulaTerm term) {
    if (terms_.size() == kMaxFormulaTerms) {
      source_.fail_at(term.offset,
                      concat("an expression can have only ", kMaxFormulaTerms, " terms."),
                      ErrorCode::limit_exceeded);
    }
    terms_.push_back(std::move(term));
    return static_cast<int>(terms_.size()) - 1;
  }

  std::string_view take_any(std::initializer_list<std::string_view> signs) {
    for (const std::string_view sign : signs) {
      if (take(sign)) {
        return sign;
      }
    }
    return {};
  }

  bool take(std::string_view token) {
    const bool found = is_name(token)
                           ? next_word() == token
                           : rest().substr(0, token.size()) == token && rest().substr(0, 2) != "**";
    position_ += found ? token.size() : 0;
    return found;
  }

  void require(std::string_view token, std::string_view what) {
    if (!take(token)) {
      expected(what);
    }
  }

  std::string next_word() { return canonical_name(rest().substr(0, name_length(rest()))); }

  std::string_view rest() {
    while (const std::size_t length = space_length(text_.substr(position_))) {
      position_ += length;
    }
    return text_.substr(position_);
  }

  std::size_t here() { return offset_ + text_.size() - rest().size(); }

  [[noreturn]] void expected(std::string_view what) {
    for (const auto& [sign, advice] : kForeignSigns) {
      if (rest().substr(0, sign.size()) == sign) {
        source_.fail_at(here(), concat("expected ", what, ". ", advice));
      }
    }
    source_.fail_at(here(),
                    concat("expected ", what, rest().empty() ? ", but the text ends here." : "."));
  }

  std::string_view text_;
  const ChainSource& source_;
  std::size_t offset_;
  std::size_t position_ = 0;
  int depth_ = 0;
  Formula terms_;
};

} // namespace

Formula parse_formula(std::string_view text, const ChainSource& source, std::size_t offset) {
  return FormulaParser(text, source, offset).parse();
}

bool has_name(const std::vector<Formula>& formulas, std::string_view name) {
  return std::any_of(formulas.begin(), formulas.end(), [name](const Formula& formula) {
    return std::any_of(formula.begin(), formula.end(), [name](const FormulaTerm& term) {
      return term.kind == FormulaTerm::name && term.word == name;
    });
  });
}

bool is_formula_term(std::string_view name) {
  return name == kPipedName ||
         std::find(std::begin(kPlainTerms), std::end(kPlainTerms), name) != std::end(kPlainTerms);
}

bool is_formula_keyword(std::string_view name) {
  return name == "and" || name == "or" || name == "not";
}

} // namespace rowflow::detail
