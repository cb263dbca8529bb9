#include "catalogue.hpp"
#include "report/tally.hpp"

namespace rowflow::bench {
namespace {

/// Over every scene of a case.
Verdict judge_case(const std::string& name, const Bound& bound, const std::vector<Row>& rows) {
  Tally tally(bound);
  for (const Row& row : rows) {
    if (row.title.rfind(name, 0) == 0 && (bound.concerns(row) || !row.error.empty())) {
      tally.add(row.title, &row);
    }
  }
  return tally.verdict(name);
}

} // namespace

std::vector<Verdict> judge_adaptive(const std::vector<Row>& rows) {
  return {judge_case(kCanny, {"at least 2x NPP", 2, "npp"}, rows),
          judge_case(kInspectionJob, {"at least 4x NPP", 4, "npp"}, rows),
          judge_case(kCustomBlur, {"at most 2.5x the copy", 2.5}, rows)};
}

} // namespace rowflow::bench
