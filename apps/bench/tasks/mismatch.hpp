#pragma once

#include "tasks/expected.hpp"

#include <optional>
#include <string>

namespace rowflow::bench {

/// How far a result may be from the reference's. The default is equality.
struct Tolerance {
  double levels = 0;        ///< The difference allowed in any sample.
  double outlier_share = 0; ///< The share of samples or of numbers that may differ by more.
  double relative = 0;      ///< The share by which a number may differ.
};

/// Describes how a frame in host memory differs from the expected one, if it is by more than the
/// tolerance. Every sample is compared.
std::optional<std::string> find_mismatch(const ConstImageView& actual,
                                         const ConstImageView& expected, const Fold& fold = {},
                                         const Tolerance& tolerance = {});

/// The same for numbers. `actual` may lack some of the names, but not all.
std::optional<std::string> find_mismatch(const Numbers& actual, const Numbers& expected,
                                         const Tolerance& tolerance = {});

} // namespace rowflow::bench
