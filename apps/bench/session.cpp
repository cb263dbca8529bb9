#include "session.hpp"

#include "measure.hpp"
#include "rig.hpp"
#include "suite.hpp"

#include <iostream>
#include <set>

namespace rowflow::bench {
namespace {

// The child sends rows, which are JSON objects, and notices, which start with this.
constexpr char kNotice = '#';

void work(const Request& request, std::size_t cases_done, const Guard& guard) {
  const auto notice = [&](const std::string& text) { guard.send(kNotice + text); };
  const Device device = open_device(request.backend);
  if (!device.fallback_reason().empty()) {
    notice("No GPU, so the CPU is measured: " + device.fallback_reason());
  }
  Scenes scenes(request.photo);
  std::vector<Case> cases = cases_for(request, device.backend());
  cases.erase(cases.begin(), cases.begin() + std::min(cases_done, cases.size()));

  RowMaker maker(device);
  const auto send = [&](const Result& result) {
    for (const Row& row : maker.rows(result)) {
      guard.send(to_json(row));
    }
  };
  run_suite(device, cases, scenes, guard, {send, notice});
}

} // namespace

std::vector<Case> cases_for(const Request& request, Backend backend) {
  return select(all_cases(backend, {request.size, !request.photo.empty(), request.managed}),
                request.filters);
}

void run_session(const Request& request, const std::function<void(const Row&)>& report) {
  if (request.backend != Backend::cpu) {
    warm_kernel_cache(cases_for(request, Backend::cuda));
  }

  std::size_t cases_done = 0;
  Row latest;
  std::set<std::string> notices; // A child that takes over repeats them.
  const auto receive = [&](const std::string& line) {
    if (line.front() != kNotice) {
      const Row row = parse_row(line);
      cases_done += row.same_case(latest) ? 0 : 1;
      report(latest = row);
    } else if (notices.insert(line).second) {
      std::cerr << line.substr(1) << '\n';
    }
  };
  run_isolated([&](const Guard& guard) { work(request, cases_done, guard); }, receive);
}

} // namespace rowflow::bench
