#pragma once

// Which files `rowflow run` reads and writes, and which it may replace.

#include "common/commands.hpp"
#include "common/destinations.hpp"
#include "common/ports.hpp"

#include <rowflow/chain.hpp>
#include <rowflow/io.hpp>

#include <string>
#include <vector>

namespace rowflow::cli {

struct Destination {
  std::string name; ///< Of an `output` stage, or empty for the main result.
  std::string path; ///< Empty to save no image.
  IfExists if_exists;
};

struct Job {
  std::string input;
  std::vector<Destination> outputs; ///< The main one, and then the chain's in its order.
};

/// Throws `UsageError` for names that suit no chain. A chain with no quotes looks like more files,
/// so this comes before it is parsed.
void check_file_arguments(const RunOptions& options);

class RunFiles {
public:
  /// Throws `UsageError` unless each input and output of the chain has a file that can hold it.
  RunFiles(const RunOptions& options, const Chain& chain);

  [[nodiscard]] const std::vector<Job>& jobs() const { return jobs_; }
  /// The files of --input, which all jobs share.
  [[nodiscard]] const std::vector<PortArgument>& further_inputs() const { return inputs_; }

  /// Makes the folder of --out-dir, and throws for whatever would fail every job.
  void prepare() const;
  /// The job as it must be for the chain's results: in the folder of --out-dir, floats go to TIFF.
  /// Throws if an output would replace what it must not.
  [[nodiscard]] Job settle(Job job, const Chain& chain, const ImageInfo& input) const;
  /// Throws if it would replace a file that is read, or an earlier result.
  void require_not_kept(const Destination& output) const { kept_.require_free(output.path); }
  /// Keeps later results from replacing this one of `input`.
  void keep_result(const std::string& input, const Destination& output);

private:
  void add_single_job(const Chain& chain);
  void add_batch(const Chain& chain);
  void require_free(const Destination& output) const;

  const RunOptions& options_;
  std::vector<PortArgument> inputs_;
  std::vector<Job> jobs_;
  KeptFiles kept_;
};

} // namespace rowflow::cli
