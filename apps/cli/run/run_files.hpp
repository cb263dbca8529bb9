#pragma once

// Which files `rowflow run` reads and writes, and which it may replace.

#include "common/commands.hpp"
#include "common/destinations.hpp"

#include <rowflow/chain.hpp>
#include <rowflow/io.hpp>

#include <optional>
#include <string>
#include <vector>

namespace rowflow::cli {

struct Job {
  std::string input;
  std::string output; ///< Empty to save no image.
  IfExists if_exists;
};

/// Throws `UsageError` for names that suit no chain. A chain with no quotes looks like more files,
/// so this comes before it is parsed.
void check_file_arguments(const RunOptions& options);

class RunFiles {
public:
  /// Throws `UsageError` if the output cannot hold what the chain gives.
  RunFiles(const RunOptions& options, const Chain& chain);

  [[nodiscard]] const std::vector<Job>& jobs() const { return jobs_; }

  /// Makes the folder of --out-dir, and throws for whatever would fail every job.
  void prepare() const;
  /// The job as it must be for a result of this format: in the folder of --out-dir, floats go to
  /// TIFF. Throws if its output would replace what it must not.
  [[nodiscard]] Job settle(Job job, std::optional<Format> result) const;
  /// Keeps later jobs from replacing this one's output.
  void keep_result(const Job& job);

private:
  void require_free(const Job& job) const;

  const RunOptions& options_;
  std::vector<Job> jobs_;
  KeptFiles kept_;
};

} // namespace rowflow::cli
