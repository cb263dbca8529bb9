#pragma once

#include <rowflow/rowflow.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace rowflow::bench {

/// A result that is not an image, by name. Every count and integer sum here is below 2^53, so a
/// double holds it exactly.
using Numbers = std::map<std::string, std::vector<double>>;

/// Under each statistic's name, or as "measure.min" for one that has parts. Channels follow each
/// other.
Numbers numbers_of(const Statistics& statistics);

/// Where rows were left out of a frame because they repeat those above them.
struct Fold {
  int row = 0;     ///< The first row that was left out.
  int period = 1;  ///< It equals the row this far above it.
  int omitted = 0; ///< A multiple of the period.

  /// The row of the folded frame that equals row `y` of the whole one.
  [[nodiscard]] int folded(int y) const {
    if (y < row) {
      return y;
    }
    return y >= row + omitted ? y - omitted : row - period + (y - row) % period;
  }
};

/// What the reference back end gives.
struct Expected {
  std::optional<Image> image{}; ///< None if only numbers come out.
  Fold fold{};
  Numbers numbers{};
};

/// `period` says after how many rows the input repeats, if it does. Where the output must then
/// repeat too, only its top, one period and its bottom are computed.
Expected compute_expected(const Chain& chain, const ConstImageView& input,
                          std::optional<int> period);

} // namespace rowflow::bench
