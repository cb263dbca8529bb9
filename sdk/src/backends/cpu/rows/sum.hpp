#pragma once

#include "backends/cpu/rows/context.hpp"

// One weighted sum of rows, from its weights to a call of `Kernels::add_up`.

namespace rowflow::detail::cpu {

/// Bytes in a term of a sum.
int term_bytes(Lanes lanes);

/// How lanes get from a sum in `range` to its rounded quotient, and finish that. Nothing if they
/// are too narrow, which 64 bits never are.
std::optional<Rounding> rounding_in(Lanes lanes, SumRange range, std::int64_t divisor,
                                    Finish finish);

struct Weight {
  int row = 0;
  int x = 0; ///< In pixels.
  double value = 0;
};

/// A mask's weights, row by row, about its middle column.
std::vector<Weight> laid_out(const std::vector<double>& values, int width);

class RowSum {
public:
  /// `form` is a sum with no terms yet. For `Lanes::pairs`, the weights of a row come in order,
  /// zeros too, and the first of them begins a pair.
  RowSum(Sum form, std::vector<Weight> weights, int step);

  /// Good until the next call.
  const Sum& over(const u8* const* rows, u8* out);

  void run(Context& context, const u8* const* rows, u8* out, int count) {
    context.kernels.add_up(&over(rows, out), 1, count, context.ahead());
  }

private:
  struct Place {
    int row;
    int offset; ///< In bytes.
  };

  void add(const Weight& first, const Weight& twin, std::uint32_t bits);
  void add_plainly(std::vector<Weight> weights);
  void add_in_pairs(const std::vector<Weight>& weights);
  [[nodiscard]] std::uint32_t bits_of_weight(double weight) const;

  Sum sum_;
  int pixel_bytes_;
  std::vector<std::pair<Place, Place>> places_;
  std::vector<Term> terms_;
};

} // namespace rowflow::detail::cpu
