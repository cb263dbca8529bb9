#pragma once

#include <rowflow/rowflow.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

// Statistics for a person to read.

namespace rowflow::cli {

/// The values from which to which a chart reaches. It takes in 0, and is never empty.
class Scale {
public:
  /// What is not finite is left out.
  void include(const std::vector<double>& values) {
    for (const double value : values) {
      if (std::isfinite(value)) {
        low_ = std::min(low_, value);
        high_ = std::max(high_, value);
      }
    }
  }

  [[nodiscard]] double low() const { return low_; }
  [[nodiscard]] double high() const { return high_ > low_ ? high_ : 1; }

  /// How many of `steps` lie below `value`, rounded up so that only the lowest value has none.
  [[nodiscard]] int steps_to(double value, int steps) const {
    const double exact = (std::clamp(value, low(), high()) - low()) * steps / (high() - low());
    return std::isnan(value) ? 0 : std::min(static_cast<int>(std::ceil(exact)), steps);
  }

private:
  double low_ = 0;
  double high_ = 0;
};

/// Lines for a terminal of 80 columns: a table of fields, or a short bar chart of a list.
std::string statistic_text(const Statistic& statistic);

/// A picture with a chart for each histogram and profile, from the top down, if there is any.
std::optional<Image> plot_of(const Statistics& statistics);

} // namespace rowflow::cli
