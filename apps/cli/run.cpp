#include "arguments.hpp"
#include "commands.hpp"
#include "destinations.hpp"
#include "outcome.hpp"
#include "save.hpp"
#include "statistics.hpp"
#include "text.hpp"
#include "verify.hpp"

#include <rowflow/io.hpp>

#include <strings.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <utility>

namespace rowflow::cli {
namespace {

namespace fs = std::filesystem;

/// --time repeats a run until either is reached, since the first also wakes the GPU and its caches.
constexpr std::size_t kMostTimedRuns = 21;
constexpr double kTimingBudgetMs = 200;

class Stopwatch {
public:
  /// Milliseconds since the last lap, or since the start.
  double lap() {
    const Clock::time_point before = std::exchange(last_, Clock::now());
    return std::chrono::duration<double, std::milli>(last_ - before).count();
  }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point last_ = Clock::now();
};

/// Takes image files through one chain on one device.
class Runner {
public:
  Runner(const RunOptions& options, const Device& device, Chain chain)
      : options_(options), device_(device), chain_(std::move(chain)) {}

  /// Saves no image if `output` is empty.
  Outcome process(const std::string& input, const std::string& output) {
    Timing timing;
    Stopwatch watch;
    const Image source = load(device_, input);
    timing.load = watch.lap();
    timing.compiles = plan(input, source.info());
    timing.plan = watch.lap();

    Image result(device_, filter_->output_info());
    Outcome outcome{input, output, result.info(), {}, options_.verify, {}};
    outcome.tensor = chain_.tensor_info(source.info());
    outcome.is_exact = !outcome.tensor && chain_.is_exact(source.info().format);
    timing.report = filter_->run(source, result, outcome.statistics);
    if (options_.time) {
      time_runs(source, timing);
    }
    if (reference_) {
      verify(*reference_, source, result, outcome.statistics);
    }
    // First, because a plot can be refused for its chain, and then nothing should be left.
    const std::optional<Image> plot = draw_plot(outcome.statistics);

    watch.lap();
    if (!output.empty()) {
      save_uninterrupted(result, output, outcome.tensor);
      timing.save = watch.lap();
    }
    if (plot) {
      save_uninterrupted(*plot, options_.plot);
    }
    if (options_.time) {
      outcome.timing = timing;
    }
    return outcome;
  }

  [[nodiscard]] bool gives_tensors() const { return chain_.has("tensor"); }

  void print(const Outcome& outcome) const {
    std::cout << (options_.json ? to_json(outcome, device_) : to_text(outcome, device_))
              << std::flush;
  }

private:
  /// Keeps the last input's filter if it fits, so that inputs of one size are a sequence of frames.
  /// Returns how many kernels were compiled.
  int plan(const std::string& input, const ImageInfo& info) {
    if (filter_ && describe(filter_->input_info()) == describe(info)) {
      return 0;
    }
    try {
      auto filter = std::make_unique<Filter>(device_, chain_, info);
      if (options_.verify) {
        reference_ = std::make_unique<Filter>(Device::open(Backend::reference), chain_, info);
      }
      filter_ = std::move(filter);
    } catch (const Error& error) {
      throw Error(error.code(), concat("cannot run the chain on '", input, "' (", describe(info),
                                       "): ", error.what()));
    }
    return filter_->compiles();
  }

  /// With a filter of its own, so that the repeats are no frames of the sequence.
  void time_runs(const Image& source, Timing& timing) const {
    Filter filter(device_, chain_, source.info());
    Image result(device_, filter.output_info());
    Statistics statistics;
    std::vector<double> times;
    double total = 0;
    do {
      Stopwatch watch;
      filter.run(source, result, statistics);
      total += times.emplace_back(watch.lap());
    } while (times.size() < kMostTimedRuns && total < kTimingBudgetMs);
    std::sort(times.begin(), times.end());
    timing.run = times[(times.size() - 1) / 2];
    timing.runs = static_cast<int>(times.size());
  }

  [[nodiscard]] std::optional<Image> draw_plot(const Statistics& statistics) const {
    if (options_.plot.empty()) {
      return std::nullopt;
    }
    std::optional<Image> plot = plot_of(statistics);
    if (!plot) {
      throw UsageError("--plot has nothing to draw. Put histogram or profile in the chain.");
    }
    return plot;
  }

  const RunOptions& options_;
  const Device& device_;
  Chain chain_;
  std::unique_ptr<Filter> filter_;
  std::unique_ptr<Filter> reference_; ///< For --verify.
};

int run_one(Runner& runner, const RunOptions& options) {
  const std::string& input = options.files.front();
  const std::string output = options.files.size() > 1 ? options.files.back() : "";
  KeptFiles kept;
  kept.keep(input, "the input");
  for (const std::string& path : {output, options.plot}) {
    if (!path.empty()) {
      kept.require_free(path);
      require_writable_folder(path);
    }
  }
  runner.print(runner.process(input, output));
  return kSuccess;
}

int run_batch(Runner& runner, const RunOptions& options) {
  const std::vector<std::string>& inputs = options.files;
  const std::vector<std::string> outputs =
      outputs_in(options.out_dir, inputs, runner.gives_tensors() ? ".npy" : ".png");
  std::error_code error;
  fs::create_directories(options.out_dir, error);
  if (error) {
    throw std::runtime_error(
        concat("cannot make the folder '", options.out_dir, "': ", error.message()));
  }
  require_writable_folder(outputs.front());
  KeptFiles kept;
  for (const std::string& input : inputs) {
    kept.keep(input, "an input");
  }

  std::size_t failures = 0;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    std::cerr << concat('[', i + 1, '/', inputs.size(), "] ", inputs[i], '\n');
    try {
      kept.require_free(outputs[i]);
      runner.print(runner.process(inputs[i], outputs[i]));
      kept.keep(outputs[i], concat("the result of '", inputs[i], '\''));
    } catch (const std::exception& failure) {
      ++failures;
      print_to_stderr(failure.what());
      if (options.json) {
        std::cout << failure_to_json(inputs[i], failure.what()) << std::flush;
      }
    }
  }
  if (failures > 0) {
    print_to_stderr(concat(failures, " of ", counted(inputs.size(), "input", "inputs"), " failed"));
  }
  return failures > 0 ? kFailure : kSuccess;
}

bool has_extension(const std::string& path, const char* extension) {
  return strcasecmp(fs::path(path).extension().c_str(), extension) == 0;
}

void check_output_type(const Chain& chain, const RunOptions& options) {
  if (!options.out_dir.empty() || options.files.size() < 2) {
    return;
  }
  const std::string& output = options.files.back();
  if (chain.has("tensor") && !has_extension(output, ".npy")) {
    throw UsageError(concat("the chain gives a tensor, which '", output,
                            "' cannot hold. Use a name that ends in .npy."));
  }
  if (!chain.has("tensor") && has_extension(output, ".npy")) {
    throw UsageError(concat("'", output,
                            "' would hold a tensor, and the chain gives a picture. "
                            "End it with | tensor, or use a name such as .png."));
  }
}

void check_files(const RunOptions& options) {
  if (!options.out_dir.empty()) {
    return;
  }
  if (options.files.size() > 2) {
    throw UsageError(concat("expected INPUT [OUTPUT], and got ", options.files.size(),
                            " files. For several inputs add --out-dir DIR; a chain with spaces "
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
  if (options.files.size() == 2 && resolved(options.plot) == resolved(options.files.back())) {
    throw UsageError(concat("the plot and the output are both '", options.plot, '\''));
  }
}

} // namespace

int run_command(const RunOptions& options) {
  check_files(options);
  Chain chain = chain_from(options.chain);
  check_output_type(chain, options);
  const Device device = open_device(options.device);
  Runner runner(options, device, std::move(chain));
  return options.out_dir.empty() ? run_one(runner, options) : run_batch(runner, options);
}

} // namespace rowflow::cli
