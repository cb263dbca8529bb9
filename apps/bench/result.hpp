#pragma once

#include "cases/cases.hpp"
#include "timing.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace rowflow::bench {

struct PeerResult {
  std::string name;
  std::string way{};
  std::optional<double> us{};  ///< None if it could not run.
  std::string problem{};       ///< Why it could not, or how its result is off.
  bool plain_launches = false; ///< Ours was timed from a graph, and no graph could record this.
  std::optional<std::size_t> calls{};
  std::vector<std::string> passed_over{}; ///< Its other ways that failed or were off, and how.
};

/// What became of one case.
struct Result {
  Case spec;
  std::string error{}; ///< Our result was wrong or the run failed, and nothing was timed.
  Timing timing{};
  std::optional<double> first_us{}; ///< Planning: the first time in the process.
  std::optional<double> copy_us{};
  bool only_reads = false;
  std::optional<std::size_t> bytes_moved{};
  std::optional<std::uint32_t> launches{};
  std::vector<PeerResult> peers{};
  std::optional<double> rows_per_s{};
  std::optional<std::uint64_t> grown_bytes{}; ///< Of the process and the GPU, while rows flowed.
};

} // namespace rowflow::bench
