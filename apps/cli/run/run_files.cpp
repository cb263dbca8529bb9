#include "run/run_files.hpp"

#include "common/text.hpp"

#include <strings.h>

#include <algorithm>
#include <filesystem>
#include <map>

namespace rowflow::cli {

namespace fs = std::filesystem;

namespace {

bool has_extension(const std::string& path, const char* extension) {
  return strcasecmp(fs::path(path).extension().c_str(), extension) == 0;
}

void check_file_count(const RunOptions& options, bool has_output_option) {
  if (options.files.size() > (has_output_option ? 1U : 2U)) {
    throw UsageError(
        concat("expected one input, and got ", options.files.size(),
               " files. For several inputs use --out-dir DIR, or --input NAME=FILE for "
               "an input(NAME); a chain with spaces needs quotes."));
  }
}

std::string role_of(const Destination& output) {
  return output.name.empty() ? "the output" : "output(" + output.name + ')';
}

void require_apart(const std::vector<Destination>& outputs, const std::string& plot) {
  std::map<fs::path, std::string> roles;
  const auto add = [&](const std::string& path, const std::string& role) {
    if (path.empty()) {
      return;
    }
    std::error_code error; // Saving says what is wrong with such a path.
    const fs::path real = fs::weakly_canonical(fs::absolute(path), error);
    const auto [known, is_new] = roles.emplace(error ? fs::path(path) : real, role);
    if (!is_new) {
      throw UsageError(concat(known->second, " and ", role, " are both '", path, '\''));
    }
  };
  add(plot, "the plot");
  for (const Destination& output : outputs) {
    add(output.path, role_of(output));
  }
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
  check_file_count(options,
                   !std::all_of(options.outputs.begin(), options.outputs.end(), names_port));
  if (!options.plot.empty() && !has_extension(options.plot, ".png")) {
    throw UsageError(concat("--plot needs a name that ends in .png, not '", options.plot, '\''));
  }
}

RunFiles::RunFiles(const RunOptions& options, const Chain& chain)
    : options_(options), inputs_(ports_from(options.inputs, chain.inputs(), "input")) {
  require_all(inputs_, chain.inputs(), "input");
  options.out_dir.empty() ? add_single_job(chain) : add_batch(chain);
  for (const PortArgument& input : inputs_) {
    kept_.keep(input.value, "the file of input(" + input.name + ')');
  }
  kept_.keep_files_of(chain);
}

void RunFiles::add_single_job(const Chain& chain) {
  const std::vector<std::string> names = chain.outputs();
  std::vector<std::string> named;
  std::vector<std::string> plain;
  for (const std::string& argument : options_.outputs) {
    // Where there can be only one output, gain=2.png is its file.
    const bool is_named = names_port(argument) && (!names.empty() || options_.outputs.size() > 1);
    (is_named ? named : plain).push_back(argument);
  }
  const std::vector<PortArgument> ports = ports_from(named, names, "output");
  if (plain.size() > 1) {
    throw UsageError(concat("-o names both '", plain[0], "' and '", plain[1],
                            "' for the result. An output(NAME) of the chain takes -o NAME=FILE."));
  }
  require_all(ports, names, "output");
  check_file_count(options_, !plain.empty());

  Job& job = jobs_.emplace_back(Job{options_.files.front(), {}});
  const std::string second = options_.files.size() > 1 ? options_.files.back() : "";
  job.outputs.push_back({"", plain.empty() ? second : plain.front(),
                         options_.force || !plain.empty() ? IfExists::replace : IfExists::fail});
  for (const std::string& name : names) {
    const auto port = std::find_if(ports.begin(), ports.end(),
                                   [&](const PortArgument& one) { return one.name == name; });
    job.outputs.push_back({name, port->value, IfExists::replace});
  }
  require_apart(job.outputs, options_.plot);
  for (const auto& [name, path, if_exists] : job.outputs) {
    // A second name that is taken may be meant as an input, and then its type is not the mistake.
    if (!path.empty() && (if_exists == IfExists::replace || !is_taken(path))) {
      check_output_type(path, chain.has_before("tensor", name));
    }
  }
  kept_.keep(job.input, "the input");
}

void RunFiles::add_batch(const Chain& chain) {
  for (const std::string& input : options_.files) {
    jobs_.push_back({input, {}});
    kept_.keep(input, "an input");
  }
  std::vector<std::string> names = chain.outputs();
  names.insert(names.begin(), "");
  for (const std::string& name : names) {
    const std::string ending =
        concat(name.empty() ? "" : ".", name, chain.has_before("tensor", name) ? ".npy" : ".png");
    const std::vector<std::string> paths =
        outputs_in(options_.out_dir, options_.files, ending.c_str());
    for (std::size_t i = 0; i < paths.size(); ++i) {
      jobs_[i].outputs.push_back(
          {name, paths[i], options_.force ? IfExists::replace : IfExists::fail});
    }
  }
}

void RunFiles::prepare() const {
  const Job& first = jobs_.front();
  if (options_.out_dir.empty()) {
    for (const Destination& output : first.outputs) {
      require_free(output);
    }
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
  for (const Destination& output : first.outputs) {
    if (!output.path.empty()) {
      require_writable_folder(output.path);
    }
  }
  if (!options_.plot.empty()) {
    require_writable_folder(options_.plot);
  }
}

Job RunFiles::settle(Job job, const Chain& chain, const ImageInfo& input) const {
  for (Destination& output : job.outputs) {
    // An exact chain has no floats, and need not be planned for this.
    if (!options_.out_dir.empty() && has_extension(output.path, ".png") &&
        !chain.is_exact(input.format) &&
        chain.output_info(input, output.name).format == Format::grayf32) {
      output.path = fs::path(output.path).replace_extension(".tiff");
    }
    require_free(output);
  }
  return job;
}

void RunFiles::require_free(const Destination& output) const {
  require_not_kept(output);
  if (output.if_exists == IfExists::replace || !is_taken(output.path)) {
    return;
  }
  if (options_.out_dir.empty()) {
    refuse_second_file(output.path);
  }
  throw std::runtime_error(concat("will not overwrite '", output.path,
                                  "': it exists. Choose another folder, or add --force."));
}

void RunFiles::keep_result(const std::string& input, const Destination& output) {
  kept_.keep(output.path,
             concat(output.name.empty() ? "the result" : role_of(output), " of '", input, '\''));
}

} // namespace rowflow::cli
