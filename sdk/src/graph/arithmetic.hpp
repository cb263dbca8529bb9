#pragma once

#include "graph/weights.hpp"
#include "resources/user_function.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <variant>

// An operator's arithmetic as data, from which the `cpu` back end picks its SIMD rows.

namespace rowflow::detail {

/// sample * factor + offset in single precision, rounded twice. Integer samples take the floor.
struct Linear {
  float factor = 1;
  float offset = 0;
  int shift = 0; ///< Integer samples are first shifted right by this.
};

/// A point operator with no form but its definition, of which `tabulate` makes a table.
struct Curve {};

/// White above the level and black elsewhere, or the other way round.
struct Cut {
  double level = 0;
  bool invert = false;
};

/// What follows the rounding of a mask's result, in this order.
struct Finish {
  bool drops_sign = false;
  double offset = 0;
};

struct WeightedSum {
  Weights weights;
  Finish finish;
};

/// The length of Sobel's gradient.
struct Gradient {
  bool is_l1 = false;
};

enum class Rank { least, middle, greatest };

/// Has no form but its CUDA source, and no scalar definition.
struct UserCall {
  std::shared_ptr<const UserFunction> function;
  std::vector<float> values; ///< Of its parameters.
};

using SampleArithmetic = std::variant<Linear, Curve, Cut, WeightedSum, Gradient, Rank, UserCall>;

/// The bins of a histogram. Doubles give the exact bin of any integer sample.
struct Bins {
  int count = 1;
  double low = 0;
  double high = 1;
  bool includes_top = false;

  [[nodiscard]] std::optional<int> of(double sample) const {
    if (!(sample >= low && (sample < high || (includes_top && sample == high)))) {
      return std::nullopt;
    }
    return std::min(static_cast<int>((sample - low) * count / (high - low)), count - 1);
  }
};

/// Of one row's samples. The extremes ignore NaN, and `least` exceeds `greatest` if all were.
struct RowSummary {
  double least;
  double greatest;
  double sum;
  double sum_of_squares;
  double nonzero;
};

/// Makes its totals of each row's summary.
struct Summaries {
  std::function<void(const RowSummary& row, std::uint64_t* totals)> add;
};

/// Makes its totals of a sum for each line of its region. A column's sum may come in parts.
struct LineSums {
  enum Of { rows, columns, squared_gradients_of_rows };

  Of of = rows;
  std::function<void(int line, double sum, std::uint64_t* totals)> add;
};

using TapArithmetic = std::variant<Bins, Summaries, LineSums>;

} // namespace rowflow::detail
