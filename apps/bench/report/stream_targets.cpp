#include "cases/catalogue.hpp"
#include "common/text.hpp"
#include "report/targets.hpp"

#include <algorithm>

namespace rowflow::bench {
namespace {

using detail::concat;
using Figure = std::optional<double>;

/// A figure of one case of the streams section.
struct StreamTarget {
  const char* chain;
  StreamUse use;
  Figure (*figure)(const Row& row);
  bool is_least;
  double bound;
  const char* unit;
};

Figure above_echo(Figure us, const Row& row) {
  return us && row.copy_us ? Figure(*us - *row.copy_us) : std::nullopt;
}

Figure median_above_echo(const Row& row) { return above_echo(row.us, row); }
Figure p99_above_echo(const Row& row) { return above_echo(row.p99_us, row); }
Figure gain(const Row& row) { return row.speed_up(); }
Figure rate(const Row& row) { return row.rows_per_s; }
Figure grown_kib(const Row& row) {
  return row.grown_bytes ? Figure(*row.grown_bytes / 1024.0) : std::nullopt;
}

constexpr StreamUse kRow{StreamUse::row, StreamUse::resident};
constexpr StreamUse kResidentRate{StreamUse::rate, StreamUse::resident};
constexpr StreamUse kStripsRate{StreamUse::rate, StreamUse::strips, kRowsInStrip};
/// Under a byte for each row that passes.
constexpr double kSteadyKib = 1000;

constexpr StreamTarget kTargets[] = {
    {kBrighten, kRow, median_above_echo, false, 1, " µs above the echo"},
    {kEdges, kRow, median_above_echo, false, 3, " µs above the echo"},
    {kEdges, kRow, p99_above_echo, false, 8, " µs above the echo at p99"},
    {kEdges, {StreamUse::last_row, StreamUse::resident}, gain, true, 10, "x NPP"},
    {kEdges, kResidentRate, rate, true, 500'000, " rows/s"},
    {kEdges, kResidentRate, grown_kib, false, kSteadyKib, " KiB more memory"},
    {kEdges, kStripsRate, rate, true, 500'000, " rows/s"},
    {kEdges, kStripsRate, grown_kib, false, kSteadyKib, " KiB more memory"}};

Verdict judge(const StreamTarget& target, const std::vector<Row>& rows) {
  const std::string title = concat(target.chain, ", ", to_string(target.use));
  const char* width = target.use.figure == StreamUse::rate ? "8192x" : "1920x";
  const auto row = std::find_if(rows.begin(), rows.end(), [&](const Row& candidate) {
    return candidate.title == title && candidate.size.rfind(width, 0) == 0;
  });
  const Figure figure = row != rows.end() ? target.figure(*row) : std::nullopt;
  Verdict verdict{title,
                  concat(target.is_least ? "at least " : "at most ", target.bound, target.unit), "",
                  "not run"};
  if (figure) {
    verdict.measured = decimal(figure) + target.unit;
    verdict.outcome =
        (target.is_least ? *figure >= target.bound : *figure <= target.bound) ? "met" : "missed";
  }
  return verdict;
}

} // namespace

std::vector<Verdict> judge_streams(const std::vector<Row>& rows) {
  std::vector<Verdict> verdicts;
  for (const StreamTarget& target : kTargets) {
    verdicts.push_back(judge(target, rows));
  }
  return verdicts;
}

} // namespace rowflow::bench
