#include "cases/graphs.hpp"
#include "common/text.hpp"
#include "report/tally.hpp"
#include "report/targets.hpp"

#include <algorithm>

namespace rowflow::bench {
namespace {

/// Null if the case did not run.
const Row* row_of_graph(const GraphCase& graph, const Bound& bound, const std::vector<Row>& rows) {
  const auto found = std::find_if(rows.begin(), rows.end(), [&](const Row& row) {
    return row.section == "graphs" && row.title == graph.name && bound.concerns(row);
  });
  return found == rows.end() ? nullptr : &*found;
}

Verdict judge_graphs_on_cpu(const std::vector<Row>& rows) {
  const Bound bound{"at least 2x OpenCV", 2, "opencv"};
  Tally tally(bound);
  for (const GraphCase& graph : kGraphCases) {
    tally.add(graph.name, row_of_graph(graph, bound, rows));
  }
  return tally.verdict("Each graph");
}

Verdict judge_graph_on_gpu(const GraphCase& graph, const std::vector<Row>& rows) {
  const Bound bound{detail::concat("one launch, at most ", graph.most_times_limit, "x the copy"),
                    graph.most_times_limit};
  const Row* row = row_of_graph(graph, bound, rows);
  Tally tally(bound);
  tally.add(graph.name, row);
  Verdict verdict = tally.verdict(graph.name);
  if (row != nullptr && row->us && row->launches != 1U) {
    verdict.outcome = detail::concat("missed: ", row->launches.value_or(0), " launches");
  }
  return verdict;
}

} // namespace

std::vector<Verdict> judge_graphs(const std::vector<Row>& rows) {
  if (is_of_cpu(rows)) {
    return {judge_graphs_on_cpu(rows)};
  }
  std::vector<Verdict> verdicts;
  for (const GraphCase& graph : kGraphCases) {
    verdicts.push_back(judge_graph_on_gpu(graph, rows));
  }
  return verdicts;
}

} // namespace rowflow::bench
