#pragma once

#include "backends/cpu/simd/program.hpp"
#include "graph/expression.hpp"

#include <vector>

// Which terms of an expression need computing for each pixel, and the narrowest lanes in which
// each gives exactly what floats would.

namespace rowflow::detail::cpu::program {

using Op = detail::Term::Op;

struct Form {
  enum Kind {
    known,   ///< It is `term.value`, for the parameters' present values.
    uniform, ///< It is the same along a row.
    varying,
  };
  static constexpr int kFloat = -1;

  detail::Term term; ///< Its operands are the numbers of forms.
  Kind kind = varying;
  TermRange range{};
  /// The bits after the point with which it is held as an integer, so that halves need no floats.
  int places = kFloat;
  Lane lane = Lane::f32;    ///< Of its operands, and of itself unless it is a condition.
  bool is_distance = false; ///< It is the magnitude of its two operands' difference.

  /// Whether it is a whole number that such lanes hold.
  [[nodiscard]] bool fits(Lane lanes) const;
};

struct Forms {
  std::vector<Form> all; ///< Each comes after its operands.
  std::vector<int> results;

  /// The places with which an operation in integer lanes takes its operand number `i`.
  [[nodiscard]] int places_of_operand(const Form& form, int i) const;
};

Forms forms_of(const Expression& expression);

/// The narrowest, from `least` on, that holds each integer from `low` to `high`.
Lane lane_for(double low, double high, Lane least = Lane::u8);

} // namespace rowflow::detail::cpu::program
