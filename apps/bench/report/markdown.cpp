#include "common/text.hpp"
#include "report/report.hpp"
#include "report/targets.hpp"

#include <algorithm>

namespace rowflow::bench {
namespace {

using detail::concat;
using Cells = std::vector<std::string>;
using Rows = std::vector<Row>;

struct Column {
  const char* title;
  bool is_number;
};

std::string line_of(const Cells& cells) {
  std::string line = "|";
  for (const std::string& cell : cells) {
    line += ' ';
    for (const char letter : cell) {
      line += letter == '|' ? "\\|" : std::string(1, letter == '\n' ? ' ' : letter);
    }
    line += " |";
  }
  return line + '\n';
}

/// Leaves out the columns that are empty, and gives nothing if there are no lines.
std::string table(const std::string& heading, const std::vector<Column>& columns,
                  const std::vector<Cells>& lines) {
  std::vector<Cells> kept(lines.size() + 2);
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (std::any_of(lines.begin(), lines.end(),
                    [&](const Cells& cells) { return !cells[column].empty(); })) {
      kept[0].emplace_back(columns[column].title);
      kept[1].emplace_back(columns[column].is_number ? "---:" : "---");
      for (std::size_t line = 0; line < lines.size(); ++line) {
        kept[line + 2].push_back(lines[line][column]);
      }
    }
  }
  std::string text = "\n### " + heading + "\n\n";
  for (const Cells& cells : kept) {
    text += line_of(cells);
  }
  return lines.empty() ? "" : text;
}

std::string times(std::optional<double> ratio) { return ratio ? decimal(ratio) + "x" : ""; }

std::string calls(const Row& row) {
  return row.peer_calls ? concat(*row.peer_calls, ": ", row.peer_way) : "";
}

std::string remark(const Row& row) {
  if (!row.error.empty()) {
    return "Failed: " + row.error;
  }
  if (!row.peer_problem.empty()) {
    return row.peer + ": " + row.peer_problem;
  }
  if (row.rows_per_s) {
    return decimal(row.rows_per_s) + " rows a second";
  }
  return row.first_us ? concat("The first time: ", decimal(row.first_us)) : "";
}

std::string section_table(const Rows& rows, const std::string& section,
                          const std::string& heading) {
  std::vector<Cells> lines;
  for (const Row& row : beside_fastest_peer(rows, section)) {
    lines.push_back({row.title, row.size, row.format,
                     row.memory == (is_of_cpu(rows) ? "host" : "device") ? "" : row.memory,
                     decimal(row.us), row.pace == "queued" ? "" : decimal(row.p99_us),
                     decimal(row.gb_per_s), decimal(row.gflop_per_s), decimal(row.copy_us),
                     times(row.times_limit()), row.peer, decimal(row.peer_us),
                     times(row.speed_up()), calls(row), remark(row)});
  }
  return table(heading,
               {{"Case", false},
                {"Size", false},
                {"Format", false},
                {"Memory", false},
                {"µs", true},
                {"p99", true},
                {"GB/s", true},
                {"GFLOP/s", true},
                {"Limit µs", true},
                {"Of limit", true},
                {"Peer", false},
                {"Peer µs", true},
                {"Gain", true},
                {"Peer's calls", false},
                {"Remark", false}},
               lines);
}

std::string sobel_table(const Rows& rows) {
  std::vector<Cells> lines;
  for (const Row& row : rows) {
    if (row.title == "sobel" && !row.peer.empty()) {
      lines.push_back({row.size, decimal(row.us), row.peer + ": " + row.peer_way,
                       decimal(row.peer_us), times(row.speed_up()), remark(row)});
    }
  }
  return table("Sobel beside the textbook",
               {{"Size", false},
                {"Rowflow µs", true},
                {"Peer", false},
                {"Peer µs", true},
                {"Gain", true},
                {"Remark", false}},
               lines);
}

std::string target_table(const Rows& rows) {
  std::vector<Cells> lines;
  for (const Verdict& verdict : judge(rows)) {
    if (!verdict.measured.empty()) {
      lines.push_back({verdict.cases, verdict.target, verdict.measured, verdict.outcome});
    }
  }
  return table(targets_heading(rows),
               {{"Cases", false}, {"Target", false}, {"Worst", false}, {"Outcome", false}}, lines);
}

} // namespace

std::string to_markdown(const Rows& rows, const std::string& chart_link) {
  std::string text = concat(
      "One run of `rowflow-bench` on ", rows.front().device, ", `", rows.front().backend,
      "` back end. Times are medians for one frame, ",
      is_of_cpu(rows) ? "on one thread" : "in device memory",
      " unless a row says otherwise. "
      "The limit only moves the same bytes. Gain is the fastest peer's time over Rowflow's.\n");
  if (!chart_link.empty()) {
    text += concat("\n![Rowflow and its fastest peer, as multiples of the limit](<", chart_link,
                   ">)\n");
  }
  return concat(text, target_table(rows), section_table(rows, "chains", "Chains"),
                section_table(rows, "operators", "Operators"),
                is_of_cpu(rows) ? "" : sobel_table(rows), section_table(rows, "formats", "Formats"),
                section_table(rows, "masks", "Masks with fractional weights"),
                section_table(rows, "statistics", "Statistics"),
                section_table(rows, "camera", "Camera"),
                section_table(rows, "adaptive", "Adaptive and inspection operators"),
                section_table(rows, "graphs", "Graphs and expressions"),
                section_table(rows, "examples", "Other operators"),
                section_table(rows, "scaling", "Threads and frame size"),
                section_table(rows, "arrays", "Array functions"),
                section_table(rows, "memory", "Kinds of memory"),
                section_table(rows, "latency", "Flat out and paced"),
                section_table(rows, "streams", "Row streams"));
}

} // namespace rowflow::bench
