#include "run/run_files.hpp"

#include "common/text.hpp"

#include <strings.h>

#include <filesystem>

namespace rowflow::cli {

namespace fs = std::filesystem;

namespace {

bool has_extension(const std::string& path, const char* extension) {
  return strcasecmp(fs::path(path).extension().c_str(), extension) == 0;
}

/// Of a run with no --out-dir. Empty if there is none.
std::string single_output(const RunOptions& options) {
  return options.files.size() > 1 ? options.files.back() : options.output;
}

void check_output_type(const std::string& output, bool is_tensor) {
  if (is_tensor && !has_extension(output, ".npy")) {
    throw UsageError(concat("the chain gives a tensor, which '", output,
                            "' cannot hold. Use a name that ends in .npy."));
  }
}

/// A pattern such as *.jpg that matches two files looks just like INPUT OUTPUT.
[[noreturn]] void refuse_second_file(const std::string& path) {
  throw std::runtime_error(concat("will not overwrite '", path,
                                  "': it exists, and a second file is taken for the output.\n",
                                  "  To run the chain on both files, add --out-dir DIR.\n",
                                  "  To replace it with the result, put -o before it."));
}

} // namespace

void check_file_arguments(const RunOptions& options) {
  if (!options.out_dir.empty()) {
    return;
  }
  if (options.files.size() > (options.output.empty() ? 2U : 1U)) {
    throw UsageError(concat("expected one input, and got ", options.files.size(),
                            " files. For several inputs use --out-dir DIR; a chain with spaces "
                            "needs quotes."));
  }
  if (options.plot.empty()) {
    return;
  }
  if (!has_extension(options.plot, ".png")) {
    throw UsageError(concat("--plot needs a name that ends in .png, not '", options.plot, '\''));
  }
  const auto resolved = [](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(path));
  };
  const std::string output = single_output(options);
  if (!output.empty() && resolved(options.plot) == resolved(output)) {
    throw UsageError(concat("the plot and the output are both '", options.plot, '\''));
  }
}

RunFiles::RunFiles(const RunOptions& options, const Chain& chain) : options_(options) {
  const IfExists if_exists =
      options.force || !options.output.empty() ? IfExists::replace : IfExists::fail;
  const bool is_tensor = chain.has("tensor");
  if (options.out_dir.empty()) {
    const Job& job =
        jobs_.emplace_back(Job{options.files.front(), single_output(options), if_exists});
    // A second name that is taken may be meant as an input, and then its type is not the mistake.
    if (!job.output.empty() && (if_exists == IfExists::replace || !is_taken(job.output))) {
      check_output_type(job.output, is_tensor);
    }
    kept_.keep(job.input, "the input");
  } else {
    const std::vector<std::string> outputs =
        outputs_in(options.out_dir, options.files, is_tensor ? ".npy" : ".png");
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      jobs_.push_back({options.files[i], outputs[i], if_exists});
      kept_.keep(options.files[i], "an input");
    }
  }
  kept_.keep_files_of(chain);
}

void RunFiles::prepare() const {
  const Job& first = jobs_.front();
  if (options_.out_dir.empty()) {
    require_free(first);
    kept_.require_free(options_.plot);
    require_new(options_.plot, options_.force);
  } else {
    std::error_code error;
    fs::create_directories(options_.out_dir, error);
    if (error) {
      throw std::runtime_error(
          concat("cannot make the folder '", options_.out_dir, "': ", error.message()));
    }
  }
  for (const std::string& path : {first.output, options_.plot}) {
    if (!path.empty()) {
      require_writable_folder(path);
    }
  }
}

Job RunFiles::settle(Job job, std::optional<Format> result) const {
  if (!options_.out_dir.empty() && result == Format::grayf32 && has_extension(job.output, ".png")) {
    job.output = fs::path(job.output).replace_extension(".tiff");
  }
  require_free(job);
  return job;
}

void RunFiles::require_free(const Job& job) const {
  kept_.require_free(job.output);
  if (job.if_exists == IfExists::replace || !is_taken(job.output)) {
    return;
  }
  if (options_.out_dir.empty()) {
    refuse_second_file(job.output);
  }
  throw std::runtime_error(concat("will not overwrite '", job.output,
                                  "': it exists. Choose another folder, or add --force."));
}

void RunFiles::keep_result(const Job& job) {
  kept_.keep(job.output, concat("the result of '", job.input, '\''));
}

} // namespace rowflow::cli
