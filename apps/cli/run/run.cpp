#include "common/arguments.hpp"
#include "common/commands.hpp"
#include "common/destinations.hpp"
#include "common/text.hpp"
#include "raw/raw_file.hpp"
#include "raw/raw_frame.hpp"
#include "report/outcome.hpp"
#include "report/statistics.hpp"
#include "run/further_images.hpp"
#include "run/run_files.hpp"
#include "run/verify.hpp"

#include <rowflow/io.hpp>

#include <algorithm>
#include <chrono>
#include <utility>

namespace rowflow::cli {
namespace {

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

/// Returns what `work` does, and says which input it was for if the SDK refuses.
template <class Work>
auto naming_input(const std::string& input, const ImageInfo& info, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(error.code(), concat("cannot run the chain on '", input, "' (", describe(info),
                                     "): ", error.what()));
  }
}

/// Takes image files through one chain on one device.
class Runner {
public:
  Runner(const RunOptions& options, const Device& device, Chain chain,
         const std::optional<RawLayout>& raw, const RunFiles& files)
      : options_(options), device_(device), chain_(std::move(chain)), raw_(raw) {
    Stopwatch watch;
    for (const PortArgument& input : files.further_inputs()) {
      inputs_.push_back({input.name, load_input(input.value)});
      chain_ = chain_.with_input(input.name, inputs_.back().image.info());
    }
    shared_load_ = watch.lap();
  }

  Outcome process(const Job& planned, RunFiles& files) {
    Timing timing;
    Stopwatch watch;
    const Image source = load_input(planned.input);
    timing.load = watch.lap() + std::exchange(shared_load_, 0);
    const Job job = naming_input(planned.input, source.info(),
                                 [&] { return files.settle(planned, chain_, source.info()); });
    timing.compiles = naming_input(job.input, source.info(), [&] { return plan(source.info()); });
    timing.plan = watch.lap();

    Image result(device_, filter_->output_info());
    NamedImages further = further_outputs(device_, *filter_);
    Outcome outcome{job.input, files.further_inputs(), {}, {}, options_.verify, {}};
    outcome.is_exact = chain_.is_exact(source.info().format);
    for (const Destination& output : job.outputs) {
      outcome.results.push_back({output.name, output.path, filter_->output_info(output.name),
                                 chain_.tensor_info(source.info(), output.name)});
      outcome.is_exact = outcome.is_exact && !outcome.results.back().tensor;
    }
    timing.report =
        filter_->submit(source, result, with_images(inputs_, further)).wait(outcome.statistics);
    if (options_.time) {
      time_runs(source, timing);
    }
    if (reference_) {
      verify(*reference_, source, result, outcome.statistics, inputs_, further);
    }
    // First, because a plot can be refused for its chain, and then nothing should be left.
    const std::optional<Image> plot = draw_plot(outcome.statistics);

    watch.lap();
    for (std::size_t i = 0; i < job.outputs.size(); ++i) {
      if (const Destination& output = job.outputs[i]; !output.path.empty()) {
        files.require_not_kept(output); // Two names may turn out to be one file.
        save_uninterrupted(i == 0 ? result : further[i - 1].image, output.path, output.if_exists,
                           outcome.results[i].tensor);
        timing.save += watch.lap();
        files.keep_result(job.input, output);
      }
    }
    if (plot) {
      save_uninterrupted(*plot, options_.plot, options_.force ? IfExists::replace : IfExists::fail);
    }
    if (options_.time) {
      outcome.timing = timing;
    }
    return outcome;
  }

  void print(const Outcome& outcome) const {
    std::cout << (options_.json ? to_json(outcome, device_) : to_text(outcome, device_))
              << std::flush;
  }

private:
  [[nodiscard]] Image load_input(const std::string& path) const {
    if (!raw_) {
      return load(device_, path);
    }
    Image frame = load_raw(device_, path, *raw_);
    if (!chain_.has("debayer")) { // Which knows its own shift.
      require_samples_in_range(frame, path);
    }
    return frame;
  }

  /// Keeps the last input's filter if it fits, so that inputs of one size are a sequence of frames.
  /// Returns how many kernels were compiled.
  int plan(const ImageInfo& info) {
    if (filter_ && describe(filter_->input_info()) == describe(info)) {
      return 0;
    }
    auto filter = std::make_unique<Filter>(device_, chain_, info);
    if (options_.verify) {
      reference_ = std::make_unique<Filter>(Device::open(Backend::reference), chain_, info);
    }
    filter_ = std::move(filter);
    return filter_->compiles();
  }

  /// With a filter of its own, so that the repeats are no frames of the sequence.
  void time_runs(const Image& source, Timing& timing) const {
    Filter filter(device_, chain_, source.info());
    Image result(device_, filter.output_info());
    NamedImages further = further_outputs(device_, filter);
    const SubmitOptions images = with_images(inputs_, further);
    Statistics statistics;
    std::vector<double> times;
    double total = 0;
    do {
      Stopwatch watch;
      filter.submit(source, result, images).wait(statistics);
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
  std::optional<RawLayout> raw_; ///< Of inputs that have no header.
  NamedImages inputs_;           ///< Those of --input.
  double shared_load_ = 0;       ///< The time that they took, which counts with the first job.
  std::unique_ptr<Filter> filter_;
  std::unique_ptr<Filter> reference_; ///< For --verify.
};

int run_batch(Runner& runner, const RunOptions& options, RunFiles& files) {
  const std::vector<Job>& jobs = files.jobs();
  std::size_t failures = 0;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const Job& job = jobs[i];
    std::cerr << concat('[', i + 1, '/', jobs.size(), "] ", job.input, '\n');
    try {
      runner.print(runner.process(job, files));
    } catch (const std::exception& failure) {
      ++failures;
      print_to_stderr(failure.what());
      if (options.json) {
        std::cout << failure_to_json(job.input, failure.what()) << std::flush;
      }
    }
  }
  if (failures > 0) {
    print_to_stderr(concat(failures, " of ", counted(jobs.size(), "input", "inputs"), " failed"));
  }
  return failures > 0 ? kFailure : kSuccess;
}

} // namespace

int run_command(const RunOptions& options) {
  check_file_arguments(options);
  Chain chain = chain_from(options.chain);
  std::optional<RawLayout> raw;
  if (!options.raw.format.empty()) {
    const ImageInfo stored = chain.input_info(frame_from(options.raw));
    raw.emplace(stored, padding_from(options.raw));
  }
  RunFiles files(options, chain);
  const Device device = open_device(options.device);
  Runner runner(options, device, std::move(chain), raw, files);
  files.prepare();
  if (!options.out_dir.empty()) {
    return run_batch(runner, options, files);
  }
  runner.print(runner.process(files.jobs().front(), files));
  return kSuccess;
}

} // namespace rowflow::cli
