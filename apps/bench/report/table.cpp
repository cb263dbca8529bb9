#include "common/text.hpp"
#include "report/report.hpp"

#include <algorithm>
#include <array>

namespace rowflow::bench {
namespace {

using detail::concat;

struct TerminalColumn {
  const char* title;
  int width;
  bool is_text;
};

constexpr std::array<TerminalColumn, 12> kColumns{{{"case", 30, true},
                                                   {"size", 10, true},
                                                   {"format", 7, true},
                                                   {"memory", 8, true},
                                                   {"us", 6, false},
                                                   {"p99", 6, false},
                                                   {"GB/s", 5, false},
                                                   {"limit", 6, false},
                                                   {"x lim", 5, false},
                                                   {"peer", 6, false},
                                                   {"its us", 6, false},
                                                   {"gain", 5, false}}};

/// A long cell takes room from those after it.
std::string align(const std::vector<std::string>& cells) {
  std::string line;
  int end = -1;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const int start = end + 1;
    end = start + kColumns[i].width;
    const int wanted = kColumns[i].is_text ? start : end - static_cast<int>(cells[i].size());
    if (!cells[i].empty()) {
      line.append(std::max(wanted - static_cast<int>(line.size()), i == 0 ? 0 : 1), ' ') +=
          cells[i];
    }
  }
  return line;
}

std::string remarks(const Row& row) {
  std::string text;
  if (!row.error.empty()) {
    text += " FAILED: " + row.error;
  }
  if (row.gflop_per_s) {
    text += concat("  ", decimal(row.gflop_per_s), " GFLOP/s");
  }
  if (row.rows_per_s && row.grown_bytes) {
    text +=
        concat("  ", decimal(row.rows_per_s), " rows/s, ", *row.grown_bytes, " bytes more memory");
  }
  if (row.first_us) {
    text += concat("  first ", decimal(row.first_us), " us");
  }
  if (row.relative_cost_per_byte) {
    text += concat("  ", decimal(row.relative_cost_per_byte),
                   row.section == "scaling" ? "x the first case's time" : "x aligned gray8",
                   ", per byte");
  }
  if (row.peer_calls > 1U) {
    text += concat("  ", row.peer_calls.value_or(0), " calls");
  }
  if (!row.peer_problem.empty()) {
    text += concat("  ", row.peer, ": ", row.peer_problem);
  }
  if (!row.peer_passed_over.empty()) {
    text += concat("  passed over ", row.peer_passed_over);
  }
  std::replace(text.begin(), text.end(), '\n', ' ');
  return text;
}

} // namespace

std::string table_head(const Row& first) {
  std::vector<std::string> titles;
  titles.reserve(kColumns.size());
  for (const TerminalColumn& column : kColumns) {
    titles.emplace_back(column.title);
  }
  return concat(first.device, ", ", first.backend, " back end. Microseconds a frame. The limit ",
                "only moves the same bytes; gain is its us / us.\n", align(titles));
}

std::string table_line(const Row& row) {
  return align({row.title, row.size, row.format, row.memory, decimal(row.us), decimal(row.p99_us),
                decimal(row.gb_per_s), decimal(row.copy_us), decimal(row.times_limit()), row.peer,
                decimal(row.peer_us), decimal(row.speed_up())}) +
         remarks(row);
}

} // namespace rowflow::bench
