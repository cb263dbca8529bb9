#include "common/text.hpp"
#include "report/report.hpp"

#include <algorithm>
#include <cmath>

namespace rowflow::bench {
namespace {

using detail::concat;

constexpr int kWidth = 820;
constexpr int kLabelWidth = 280;
constexpr int kPlotWidth = 470;
constexpr int kTop = 64;
constexpr int kBarHeight = 10;
constexpr int kPitch = 26;
/// One slow peer must not flatten every other bar. Longer ones are cut, and keep their figure.
constexpr double kLongestBar = 16;
constexpr const char* kOurColour = "#0072b2";
constexpr const char* kPeerColour = "#e69f00";

std::string escaped(const std::string& text) {
  std::string safe;
  for (const char letter : text) {
    const bool is_markup = letter == '&' || letter == '<' || letter == '>';
    safe += is_markup ? concat("&#", int{letter}, ';') : std::string(1, letter);
  }
  return safe;
}

std::string text_at(double x, int y, const std::string& text, const char* attributes = "") {
  return concat("<text x='", x, "' y='", y, "'", attributes, '>', escaped(text), "</text>\n");
}

/// A rectangle with a few words after it.
std::string bar(int x, int y, double width, const char* colour, const std::string& words) {
  return concat("<rect x='", x, "' y='", y, "' width='", width, "' height='", kBarHeight,
                "' fill='", colour, "'/>",
                text_at(x + width + 4, y + kBarHeight - 1, words, " font-size='10'"));
}

struct Pair {
  Row row;
  double ours;
  double peer;
};

std::vector<Pair> charted(const std::vector<Row>& rows) {
  std::vector<Pair> pairs;
  for (const char* section : {"chains", "operators", "statistics"}) {
    for (const Row& row : beside_fastest_peer(rows, section)) {
      const std::optional<double> ours = row.times_limit();
      const std::optional<double> gain = row.speed_up();
      if (!ours || !gain) {
        continue;
      }
      const Pair pair{row, *ours, *ours * *gain};
      const auto same = std::find_if(pairs.begin(), pairs.end(), [&](const Pair& other) {
        return other.row.title == row.title;
      });
      if (same == pairs.end()) {
        pairs.push_back(pair);
      } else if (row.bytes_moved > same->row.bytes_moved) {
        *same = pair;
      }
    }
  }
  return pairs;
}

} // namespace

std::string to_chart(const std::vector<Row>& rows) {
  const std::vector<Pair> pairs = charted(rows);
  if (pairs.empty()) {
    return "";
  }
  double longest = 2;
  for (const Pair& pair : pairs) {
    longest = std::min(std::max({longest, pair.ours, pair.peer}), kLongestBar);
  }
  const auto length = [&](double times) {
    return std::round(std::min(times, longest) / longest * kPlotWidth);
  };
  const int bottom = kTop + kPitch * static_cast<int>(pairs.size());
  const int height = bottom + 24;

  std::string svg =
      concat("<svg xmlns='http://www.w3.org/2000/svg' width='", kWidth, "' height='", height,
             "' viewBox='0 0 ", kWidth, ' ', height, "' font-family='sans-serif' font-size='12'>\n",
             "<rect width='100%' height='100%' fill='white'/>\n",
             text_at(12, 22,
                     "Time as a multiple of only moving the same bytes, on " + rows.front().device +
                         ". Shorter is better.",
                     " font-size='14'"),
             bar(kLabelWidth, 38, 20, kOurColour, "Rowflow"),
             bar(kLabelWidth + 90, 38, 20, kPeerColour, "The fastest peer"));
  for (int times = 1; times <= longest; times *= 2) {
    const double x = kLabelWidth + length(times);
    svg += concat("<path d='M", x, ' ', kTop - 6, 'V', bottom, "' stroke='",
                  times == 1 ? "#555" : "#ddd", "'/>",
                  text_at(x, bottom + 14, concat(times, 'x'), " text-anchor='middle'"));
  }
  int y = kTop;
  for (const auto& [row, ours, peer] : pairs) {
    svg += concat(text_at(kLabelWidth - 8, y + kBarHeight + 4, row.title + ", " + row.size,
                          " text-anchor='end'"),
                  bar(kLabelWidth, y, length(ours), kOurColour, decimal(ours)),
                  bar(kLabelWidth, y + kBarHeight, length(peer), kPeerColour,
                      decimal(peer) + " " + row.peer));
    y += kPitch;
  }
  return svg + "</svg>\n";
}

} // namespace rowflow::bench
