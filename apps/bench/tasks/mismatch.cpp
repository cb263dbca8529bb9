#include "tasks/mismatch.hpp"

#include "common/text.hpp"
#include "image/layout.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <iomanip>
#include <numeric>

namespace rowflow::bench {
namespace {

using detail::concat;

template <class Sample> struct RowPair {
  const Sample* got;
  const Sample* wanted;
  std::size_t length;
  float levels;

  /// A NaN is an outlier too.
  [[nodiscard]] bool is_outlier(std::size_t i) const {
    return !(std::abs(static_cast<float>(got[i] - wanted[i])) <= levels);
  }

  [[nodiscard]] std::size_t count_outliers() const {
    if (std::memcmp(got, wanted, length * sizeof(Sample)) == 0) {
      return 0;
    }
    std::size_t count = 0;
    for (std::size_t i = 0; i < length; ++i) {
      count += is_outlier(i) ? 1 : 0;
    }
    return count;
  }

  /// NaN is left out.
  [[nodiscard]] float largest_difference() const {
    float largest = 0;
    for (std::size_t i = 0; i < length; ++i) {
      largest = std::max(largest, std::abs(static_cast<float>(got[i] - wanted[i])));
    }
    return largest;
  }

  [[nodiscard]] std::string describe_first_outlier() const {
    std::size_t i = 0;
    while (!is_outlier(i)) {
      ++i;
    }
    return concat(+got[i], " for ", +wanted[i], " at sample ", i);
  }
};

template <class Sample>
std::optional<std::string> compare(const ConstImageView& actual, const ConstImageView& expected,
                                   const Fold& fold, const Tolerance& tolerance) {
  std::size_t samples = 0;
  std::size_t outliers = 0;
  float largest = 0;
  std::string first;
  for (int plane = 0; plane < plane_count(actual.info.format); ++plane) {
    const int height = plane_height(actual.info, plane);
    const int shift = height < actual.info.height ? 1 : 0;
    const std::size_t length = row_bytes(actual.info, plane) / sizeof(Sample);
    const auto row = [&](int y) {
      const std::uint8_t* wanted = expected.planes[plane].row(fold.folded(y << shift) >> shift);
      return RowPair<Sample>{reinterpret_cast<const Sample*>(actual.planes[plane].row(y)),
                             reinterpret_cast<const Sample*>(wanted), length,
                             static_cast<float>(tolerance.levels)};
    };
    std::vector<std::size_t> counts(height);
    std::vector<float> differences(height);
    tbb::parallel_for(0, height, [&](int y) {
      counts[y] = row(y).count_outliers();
      differences[y] = counts[y] > 0 ? row(y).largest_difference() : 0;
    });
    largest = std::max(largest, *std::max_element(differences.begin(), differences.end()));
    for (int y = 0; y < height && first.empty(); ++y) {
      if (counts[y] > 0) {
        first = concat(row(y).describe_first_outlier(), ", row ", y, ", plane ", plane);
      }
    }
    samples += length * height;
    outliers = std::accumulate(counts.begin(), counts.end(), outliers);
  }
  if (outliers <= tolerance.outlier_share * samples) {
    return std::nullopt;
  }
  return concat(outliers, " of ", samples, " samples differ from the reference by more than ",
                tolerance.levels, " and up to ", largest, ", first ", first);
}

} // namespace

std::optional<std::string> find_mismatch(const ConstImageView& actual,
                                         const ConstImageView& expected, const Fold& fold,
                                         const Tolerance& tolerance) {
  return detail::with_sample_type(detail::layout_of(expected.info.format).type, [&](auto sample) {
    return compare<decltype(sample)>(actual, expected, fold, tolerance);
  });
}

std::optional<std::string> find_mismatch(const Numbers& actual, const Numbers& expected,
                                         const Tolerance& tolerance) {
  if (actual.empty() && !expected.empty()) {
    return "it gives no numbers, and the reference does";
  }
  for (const auto& [name, got] : actual) {
    const auto wanted = expected.find(name);
    if (wanted == expected.end() || wanted->second.size() != got.size()) {
      return concat("the reference has no ", name, " of ", got.size(), " values");
    }
    const auto is_near = [&](double a, double b) {
      return std::abs(a - b) <= tolerance.relative * std::abs(b);
    };
    const auto [off, right] =
        std::mismatch(got.begin(), got.end(), wanted->second.begin(), is_near);
    const double near = std::inner_product(got.begin(), got.end(), wanted->second.begin(), 0.0,
                                           std::plus<>(), is_near);
    if (1 - near / got.size() > tolerance.outlier_share) {
      return concat(name, " differs from the reference, first ", std::setprecision(15), *off,
                    " for ", *right, " at index ", off - got.begin());
    }
  }
  return std::nullopt;
}

} // namespace rowflow::bench
