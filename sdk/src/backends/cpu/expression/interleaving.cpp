#include "backends/cpu/expression/interleaving.hpp"

#include <algorithm>
#include <vector>

namespace rowflow::detail::cpu::program {
namespace {

/// Operations on gray inputs alone are done for each channel. More cost more than splitting does.
constexpr int kMostRepeated = 4;

std::vector<bool> terms_of_result(const Expression& expression, int result) {
  std::vector<bool> is_used(expression.terms.size());
  is_used[expression.results[result]] = true;
  for (std::size_t i = is_used.size(); i-- > 0;) {
    for (const int operand : expression.terms[i].operands) {
      if (is_used[i] && operand >= 0) {
        is_used[operand] = true;
      }
    }
  }
  return is_used;
}

/// Whether a term reads what lies at the place of `channel`, in a row like the output's.
bool reads_in_place(const detail::Term& term, const Layout& input, const Layout& output,
                    int channel) {
  if (input.family != Family::rgb) {
    return input.type != SampleType::f32;
  }
  return term.index == channel && input.channels() == output.channels() &&
         input.components[channel].offset == output.components[channel].offset;
}

} // namespace

bool runs_interleaved(const Node& node) {
  using detail::Term;
  const Expression& expression = *node.as<Expression>();
  const Layout& output = layout_of(expression.output.format);
  // The state has no room for alpha.
  if (output.family != Family::rgb || expression.has(Term::column) ||
      (node.state != nullptr && output.channels() > 3)) {
    return false;
  }
  const std::vector<Input> inputs = node.inputs();
  const std::vector<TermRange> ranges = ranges_of(expression);
  const std::vector<bool> is_of_red = terms_of_result(expression, 0);
  // With their channels forgotten, equal terms get one number.
  TermList forgetful;
  std::vector<int> numbers(expression.terms.size());
  std::array<int, 3> results{};
  int repeated = 0;
  for (int channel = 0; channel < 3; ++channel) {
    const std::vector<bool> is_used = terms_of_result(expression, channel);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      Term term = expression.terms[i];
      if (!is_used[i]) {
        continue;
      }
      if (term.op == Term::sample &&
          !reads_in_place(term, layout_of(inputs[term.input].value->info.format), output,
                          channel)) {
        return false;
      }
      repeated +=
          channel == 1 && is_of_red[i] && term.op >= Term::add && !ranges[i].is_uniform ? 1 : 0;
      term.index = term.op == Term::sample || term.op == Term::last ? 0 : term.index;
      for (int& operand : term.operands) {
        operand = operand < 0 ? operand : numbers[operand];
      }
      numbers[i] = forgetful.add(term);
    }
    results[channel] = numbers[expression.results[channel]];
  }
  return repeated <= kMostRepeated && results[1] == results[0] && results[2] == results[0];
}

} // namespace rowflow::detail::cpu::program
