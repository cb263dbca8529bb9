#include "measure.hpp"

#include <rowflow/rowflow.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <optional>

namespace rowflow::bench {
namespace {

int plan_on_gpu(const Case& spec) {
  try {
    const Filter filter(Device::open(Backend::cuda), Chain::parse(spec.chain), spec.input);
    return EXIT_SUCCESS;
  } catch (const Error&) {
    return EXIT_FAILURE; // The parent meets the same error, and reports it.
  }
}

} // namespace

void warm_kernel_cache(const std::vector<Case>& cases) {
  for (const Case& spec : cases) {
    if (spec.subject != Subject::planning) {
      continue;
    }
    const pid_t child = fork();
    if (child == 0) {
      std::_Exit(plan_on_gpu(spec));
    }
    waitpid(child, nullptr, 0);
  }
}

Result measure_planning(const Device& device, const Case& spec) {
  const Chain chain = Chain::parse(spec.chain);
  const Trial plan = [&] {
    std::optional<Filter> filter; // Its destruction is no part of planning.
    const double us = wall_clock_us([&] { filter.emplace(device, chain, spec.input); });
    if (filter->compiles() > 0) {
      throw Error(ErrorCode::file, "the kernel cache did not keep this chain's kernels, so warm "
                                   "planning cannot be timed; see `rowflow doctor`");
    }
    return us;
  };
  Result result{spec};
  result.first_us = plan();
  result.timing = time_in_turn({plan}, kWaited).front();
  return result;
}

} // namespace rowflow::bench
