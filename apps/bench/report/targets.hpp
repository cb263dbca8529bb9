#pragma once

#include "report/row.hpp"

namespace rowflow::bench {

/// How a run stands against one of the project's targets. Those of the GPU were set on an H200.
struct Verdict {
  std::string cases;
  std::string target;
  std::string measured; ///< The worst figure, and whose it is.
  std::string outcome;  ///< "met", "not run", or which cases missed it or were not measured.
};

inline bool is_of_cpu(const std::vector<Row>& rows) {
  return !rows.empty() && rows.front().backend == "cpu";
}

/// "Targets", and where they were set if that matters.
inline std::string targets_heading(const std::vector<Row>& rows) {
  return is_of_cpu(rows) ? "Targets" : "Targets, set on an H200";
}

/// By the targets of the back end that ran.
std::vector<Verdict> judge(const std::vector<Row>& rows);
/// The part of either's that concerns the camera section.
std::vector<Verdict> judge_camera(const std::vector<Row>& rows);
/// The same for the graphs section.
std::vector<Verdict> judge_graphs(const std::vector<Row>& rows);
/// The part of the GPU's that concerns streams.
std::vector<Verdict> judge_streams(const std::vector<Row>& rows);

} // namespace rowflow::bench
