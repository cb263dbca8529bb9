#pragma once

#include "graph/border.hpp"
#include "shared/expression.cuh"

#include <rowflow/format.hpp>

#include <array>
#include <cmath>
#include <map>
#include <tuple>
#include <vector>

// Arithmetic on the pixels of several images, as a list of operations in single precision.

namespace rowflow::detail {

/// One operation. It gives a number, or from `less` on a condition. The sign of a zero never shows.
struct Term {
  enum Op {
    constant,
    parameter, ///< Number `index` of the expression's.
    field,     ///< Float number `index` in the table that is its `input`.
    sample,    ///< Channel `index` of its `input`, at `dx` and `dy` from the pixel.
    column,
    row,
    last, ///< What result number `index` was in the frame before, or else its operand.
    add,
    subtract,
    multiply,
    divide, ///< Zero counts as positive.
    least,  ///< This and `greatest` pass over a NaN.
    greatest,
    magnitude,
    floor,
    round, ///< Halves go upward.
    root,
    /// a * c / b to a whole number, in the fixed point of OpenCV's HSV. All three are whole and
    /// within 255 of 0 but for a, which is at most 5 * b. b is positive and c a constant.
    ratio,
    choose, ///< b if the condition a holds, and else c.
    less,
    at_most,
    equal,
    unequal,
    both,
    either,
    opposite,
  };

  Op op = constant;
  std::array<int, 3> operands{-1, -1, -1}; ///< The numbers of earlier terms.
  float value = 0; ///< A constant, or the most that a sample can be. That is infinite for floats.
  int input = 0;   ///< 0 is the node's own, and its `others` follow.
  int index = 0;
  int dx = 0;
  int dy = 0;

  [[nodiscard]] bool is_condition() const { return op >= less; }
  [[nodiscard]] auto key() const { return std::tie(op, operands, value, input, index, dx, dy); }
};

/// The definition of each operation from `add` on. A condition is 1 or 0.
float evaluate(Term::Op op, float a, float b, float c);

inline constexpr float kLargestParameter = 1e9F;

/// Computes each pixel from those of its inputs. An integer sample is the result rounded, with
/// halves upward, and saturated; NaN gives 0.
struct Expression {
  std::vector<Term> terms;  ///< Each comes after its operands, and leads to a result.
  std::vector<int> results; ///< The terms for gray or Y, for R, G and B, or for Y, U and V.
  std::vector<float> parameters;
  /// Chroma and alpha are those of the node's own input, unless there are results for them.
  ImageInfo output;
  Border border = Border::replicate; ///< Never blank.
  bool makes_new_levels = false;     ///< Chroma becomes neutral.

  [[nodiscard]] bool has(Term::Op op) const;
  /// How far across and down it reads an input.
  [[nodiscard]] std::pair<int, int> radii(int input) const;
};

/// What is known of a term before a frame has come.
struct TermRange {
  double low = -HUGE_VAL;
  double high = HUGE_VAL;
  bool is_whole = false;
  bool may_be_nan = true;
  bool is_uniform = false; ///< It is the same for every pixel of a frame.

  /// Whether it is always an integer of at most this size, so that narrower lanes can hold it.
  [[nodiscard]] bool fits(double most) const {
    return is_whole && !may_be_nan && low >= -most && high <= most;
  }
};

/// One for each term. With `fixes_parameters` they hold only for the parameters' present values.
std::vector<TermRange> ranges_of(const Expression& expression, bool fixes_parameters = false);

/// Makes terms, each only once, and works out those whose operands are constants.
class TermList {
public:
  int add(const Term& term);
  int constant(double value) { return add({Term::constant, kNone, static_cast<float>(value)}); }
  /// It turns a number into a condition, or the other way round, where the operation needs that.
  int apply(Term::Op op, int a, int b = -1, int c = -1);
  [[nodiscard]] bool is_condition(int term) const { return terms_[term].is_condition(); }

  /// Gives `expression` the terms that lead to `results`.
  void finish(const std::vector<int>& results, Expression& expression) const;

  static constexpr std::array<int, 3> kNone{-1, -1, -1};

private:
  struct InOrder {
    bool operator()(const Term& a, const Term& b) const { return a.key() < b.key(); }
  };

  std::vector<Term> terms_;
  std::map<Term, int, InOrder> numbers_;
};

} // namespace rowflow::detail
