#include "common/text.hpp"

#include <algorithm>
#include <clocale>
#include <cmath>
#include <cstdlib>
#include <iomanip>
#include <limits>

namespace rowflow::detail {
namespace {

/// Insertions, deletions, substitutions and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                             cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

/// As "hist" abbreviates "histogram", and as "grayscale" and "dilation" begin with all or nearly
/// all of "gray" and "dilate".
bool share_stem(std::string_view typed, std::string_view name) {
  const std::size_t shared =
      std::mismatch(typed.begin(), typed.end(), name.begin(), name.end()).first - typed.begin();
  return shared == typed.size() ? shared >= 3 : shared >= 4 && 4 * shared >= 3 * name.size();
}

} // namespace

std::istringstream text_stream(const std::string& text) {
  std::istringstream stream(text);
  stream.exceptions(std::ios::badbit);
  stream.imbue(std::locale::classic());
  return stream;
}

std::string canonical_name(std::string_view name) {
  std::string canonical(name);
  for (char& c : canonical) {
    c = c == '-' ? '_' : std::tolower(c, std::locale::classic());
  }
  return canonical;
}

std::string suggestion(std::string_view name, const std::vector<std::string_view>& candidates) {
  constexpr std::size_t kLongestName = 32;
  const std::string wanted = canonical_name(name.substr(0, kLongestName));
  const std::size_t most_slips = (wanted.size() + 1) / 4;
  std::size_t nearest_distance = std::numeric_limits<std::size_t>::max();
  std::string_view nearest;
  for (const std::string_view candidate : candidates) {
    const std::size_t distance = edit_distance(wanted, candidate);
    if (distance < nearest_distance && (distance <= most_slips || share_stem(wanted, candidate))) {
      nearest_distance = distance;
      nearest = candidate;
    }
  }
  return nearest.empty() ? "" : concat(" Did you mean '", nearest, "'?");
}

std::optional<double> parse_number(std::string_view text) {
  if (text.find_first_not_of("0123456789+-.eE") != std::string_view::npos) {
    return std::nullopt;
  }
  // A stream for each number would take most of the time to plan a table of 65,536.
  static const locale_t classic = newlocale(LC_ALL_MASK, "C", nullptr);
  const std::string digits(text);
  char* end = nullptr;
  const double value = strtod_l(digits.c_str(), &end, classic);
  if (digits.empty() || *end != '\0' || !std::isfinite(value)) {
    return std::nullopt;
  }
  return value + 0.0; // Turns -0 into 0.
}

std::string format_number(double value) {
  constexpr int kEnoughDigits = std::numeric_limits<double>::max_digits10;
  for (int digits = kEnoughDigits - 2;; ++digits) {
    std::string text = concat(std::setprecision(digits), value);
    if (digits == kEnoughDigits || parse_number(text) == value) {
      return text;
    }
  }
}

} // namespace rowflow::detail
