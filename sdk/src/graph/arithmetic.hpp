#pragma once

#include "graph/bilateral.hpp"
#include "graph/weights.hpp"
#include "resources/user_function.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// An operator's arithmetic as data, from which each back end picks its code.

namespace rowflow::detail {

/// sample * factor + offset in single precision, rounded twice. Integer samples take the floor.
struct Linear {
  /// Which of the numbers can change while a filter runs. The others may be compiled in.
  enum Form { gain, offset_only, negative, shifted_gain };

  float factor = 1;
  float offset = 0;
  int shift = 0; ///< Integer samples are first shifted right by this.
  Form form = gain;
};

/// A point operator with no form but its definition, of which `tabulate` makes a table.
struct Curve {
  std::optional<float>
      exponent{}; ///< If it is a power, which floats need since they have no table.
};

/// Saturates integer samples whose high bits are unused.
struct AtMost {
  int greatest = 0;
};

/// White above the level and black elsewhere, or the other way round.
struct Threshold {
  double level = 0;
  bool invert = false;

  /// The level that integer samples of `type` exceed exactly when they exceed this one.
  [[nodiscard]] int integer_level(SampleType type) const {
    return static_cast<int>(std::clamp<double>(std::floor(level), -1, sample_max(type)));
  }
  /// The same for floats.
  [[nodiscard]] float float_level() const {
    const auto nearest = static_cast<float>(level);
    return nearest > level ? std::nextafter(nearest, std::numeric_limits<float>::lowest())
                           : nearest;
  }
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
  std::optional<Threshold> threshold{}; ///< Applied to the result.
};

enum class Rank { least, middle, greatest };

/// The longest side of a median that a network sorts. A larger one takes only 8-bit samples.
inline constexpr int kMaxSortedSide = 5;
inline constexpr int kMaxMedianSide = 15;
/// Of a box, or a square whose least or greatest is picked.
inline constexpr int kMaxSquareSide = 127;

/// The least or the greatest of a cross or a disc.
struct ShapedExtreme {
  Rank rank = Rank::least;
  /// How far each column reaches up and down, from the middle one outward. They never grow.
  std::vector<int> heights;
};

/// The middle sample as it is, for a window that is there only for its blank border.
struct Identity {};

/// The middle of a window's readings, or the lower of two. It is the hole if there are none.
struct MedianOfReadings {
  float hole = 0;
};

/// Has no form but its source, which each back end compiles.
struct UserCall {
  std::shared_ptr<const UserFunction> function;
  std::vector<float> values; ///< Of its parameters.
  std::string file;          ///< As the chain names it.
};

using SampleArithmetic =
    std::variant<Linear, Curve, AtMost, Threshold, WeightedSum, Gradient, Rank, MedianOfReadings,
                 ShapedExtreme, Identity, Bilateral, UserCall>;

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
  /// With `region`, it does not matter how the lines are cut.
  enum Of { rows, columns, region, squared_gradients_of_rows };

  Of of = rows;
  std::function<void(int line, double sum, std::uint64_t* totals)> add;
};

using ReductionArithmetic = std::variant<Bins, Summaries, LineSums>;

} // namespace rowflow::detail
