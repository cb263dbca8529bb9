#include "backends/cuda/run/executor.hpp"

#include "backends/cuda/cache/kernel_supply.hpp"
#include "backends/cuda/run/frame.hpp"
#include "backends/cuda/run/launcher.hpp"
#include "backends/cuda/run/standalone.hpp"
#include "cuda/turner.hpp"
#include "schedule/buffers.hpp"

namespace rowflow::detail::cuda {
namespace {

struct Planned {
  Planned(const std::shared_ptr<const Context>& context, const Steps& steps, const Pass& pass,
          std::size_t end_step, const void* earlier_totals, std::uint8_t* workspace)
      : first_total(pass.front().first_total), end_total(pass.back().end_total),
        height(pass.back().extent().height) {
    if (pass.front().as<TransposeOperation>() != nullptr) {
      turner.emplace(*context, pass.front(), steps);
    } else {
      launcher.emplace(context, pass, Feed::frames, earlier_totals, workspace);
    }
    if (Sequel::source(pass.back())) {
      sequel.emplace(*context, steps, end_step - 1);
    }
    if (pass.back().is_prelude && pass.back().as<TapOperation>() != nullptr) {
      totals_for_next =
          allocate(*context, (end_total - first_total) * sizeof(kernels::u64), Memory::device);
    }
    if (end_step < steps.size() && writes_frame(pass)) {
      result.emplace(*context, pass.back().output, Memory::device);
    }
  }

  std::size_t first_total;
  std::size_t end_total;
  int height;
  std::optional<Launcher> launcher; ///< One of these two.
  std::optional<Transposition> turner;
  std::optional<Launcher> array_launcher; ///< Once it is needed.
  std::optional<Sequel> sequel;
  /// What the next pass reads. Nothing for the last, or if the next can read this one's input.
  std::optional<OwnFrame> result;
  Allocation totals_for_next; ///< Those of a prelude, which never leave the GPU.
};

class GpuExecutor final : public Executor {
public:
  GpuExecutor(std::shared_ptr<const Context> context, std::shared_ptr<const Steps> steps)
      : context_(std::move(context)), driver_(context_->driver), stream_(context_->make_stream()),
        steps_(std::move(steps)), total_count_(steps_->back().end_total) {
    const std::vector<Pass> passes = split_into_passes(*steps_);
    array_readers_ = count_array_readers(passes);
    workspace_ = zeros(workspace_bytes(*steps_));
    std::size_t end_step = 0;
    for (const Pass& pass : passes) {
      passes_.emplace_back(context_, *steps_, pass, end_step += pass.size(),
                           totals_before(passes_.size()), workspace_.bytes.get());
    }
    std::vector<Launcher*> launchers;
    for (Planned& pass : passes_) {
      if (pass.launcher) {
        launchers.push_back(&*pass.launcher);
      } else {
        compiles_ += pass.turner->compiles();
      }
      compiles_ += pass.sequel ? pass.sequel->compiles() : 0;
    }
    load_kernels(launchers);
    // Each frame leaves them zero. The count of finished blocks lies after them.
    running_totals_ = zeros(total_count_ > 0 ? (total_count_ + 1) * sizeof(kernels::u64) : 0);
    frames_.push_back(make_frame());
  }

  ~GpuExecutor() override {
    try {
      GpuExecutor::drain();
    } catch (const std::exception&) {
      // After a GPU fault nothing is running, and the call that met it has reported it.
    }
  }

  std::shared_ptr<Frame> submit(const Job& job) override {
    expect(job.input.memory);
    const Context::Scope scope(*context_);
    const auto stream = job.stream ? static_cast<CUstream>(*job.stream) : stream_.get();
    const bool captured = job.stream && is_capturing(stream);
    const std::shared_ptr<GpuFrame> frame = spare_frame(frames_, [this] { return make_frame(); });
    // Frames share totals, intermediates and the workspace, so they keep their order across
    // streams.
    if (latest_ && !captured && (job.stream || !latest_on_own_stream_)) {
      driver_.queue_wait(stream, latest_->done(), 0);
    }

    deliveries_->make_into(job.input);
    if (job.output) {
      deliveries_->make_into(*job.output);
    }

    frame->begin(stream, captured);
    const bool reads_arrays = job.input.memory == Memory::array && passes_.front().array_launcher;
    ConstImageView input = reads_arrays ? job.input : frame->take_input(job.input);
    const auto output = job.output ? std::optional(frame->take_output(*job.output)) : std::nullopt;
    for (const Planned& pass : passes_) {
      const auto between = pass.result ? std::optional(pass.result->view) : std::nullopt;
      const std::optional<ImageView>& result = &pass == &passes_.back() ? output : between;
      if (pass.turner) {
        pass.turner->launch(input, result.value(), stream);
      } else {
        (input.memory == Memory::array && pass.array_launcher ? pass.array_launcher : pass.launcher)
            ->launch(input, result, {0, pass.height}, totals_of(pass, *frame), stream);
      }
      frame->report.launches += pass.turner ? plane_count(input.info.format) : 1;
      if (pass.sequel) {
        frame->report.launches +=
            pass.sequel->launch(*steps_, job, result, workspace_.bytes.get(), stream);
      }
      input = between ? *between : input;
    }
    frame->end();

    if (!captured) {
      latest_ = frame;
      latest_on_own_stream_ = !job.stream;
    }
    return frame;
  }

  void expect(Memory input) override {
    if (input != Memory::array || array_readers_ == 0 || passes_.front().array_launcher) {
      return;
    }
    const std::vector<Pass> passes = split_into_passes(*steps_);
    std::vector<std::optional<Launcher>> readers(array_readers_);
    std::vector<Launcher*> launchers;
    for (std::size_t i = 0; i < readers.size(); ++i) {
      launchers.push_back(&readers[i].emplace(context_, passes[i], Feed::arrays, totals_before(i),
                                              workspace_.bytes.get()));
    }
    load_kernels(launchers);
    for (std::size_t i = 0; i < readers.size(); ++i) {
      passes_[i].array_launcher = std::move(readers[i]);
    }
  }

  void set_levels(std::shared_ptr<const Steps> steps) override {
    steps_ = std::move(steps);
    const std::vector<Pass> passes = split_into_passes(*steps_);
    for (std::size_t i = 0; i < passes.size(); ++i) {
      for (std::optional<Launcher>* launcher : {&passes_[i].launcher, &passes_[i].array_launcher}) {
        if (*launcher) {
          if ((*launcher)->has_tables()) {
            drain();
          }
          (*launcher)->set_levels(passes[i]);
        }
      }
    }
  }

  void drain() override {
    if (latest_) {
      const Context::Scope scope(*context_);
      deliveries_->make_all();
      driver_.wait_for_event(latest_->done());
    }
  }

  void forget() override {
    for (const std::size_t part : learned_parts(*steps_)) {
      clear(workspace_.bytes.get() + part, kLearnedBytes);
    }
  }

  [[nodiscard]] int compiles() const override { return compiles_; }

private:
  [[nodiscard]] const void* totals_before(std::size_t pass) const {
    return pass > 0 ? passes_[pass - 1].totals_for_next.bytes.get() : nullptr;
  }

  void load_kernels(const std::vector<Launcher*>& launchers) {
    std::vector<std::string> sources;
    std::vector<std::pair<Launcher*, std::size_t>> starts;
    for (Launcher* launcher : launchers) {
      starts.emplace_back(launcher, sources.size());
      const std::vector<std::string> own = launcher->sources();
      sources.insert(sources.end(), own.begin(), own.end());
    }
    const Cubins cubins = obtain_kernels(sources, context_->gpu(), *steps_);
    for (const auto& [launcher, start] : starts) {
      launcher->load(&cubins.of[start]);
    }
    compiles_ += cubins.compiled;
  }

  void clear(std::uint8_t* first, std::size_t bytes) const {
    const Context::Scope scope(*context_);
    driver_.fill(device_address(first), 0, bytes, stream_.get());
    driver_.wait_for_stream(stream_.get());
  }

  [[nodiscard]] Allocation zeros(std::size_t bytes) const {
    Allocation block;
    if (bytes > 0) {
      block = allocate(*context_, bytes, Memory::device);
      clear(block.bytes.get(), bytes);
    }
    return block;
  }

  [[nodiscard]] kernels::Totals totals_of(const Planned& pass, const GpuFrame& frame) const {
    if (pass.first_total == pass.end_total) {
      return {};
    }
    auto* running = reinterpret_cast<kernels::u64*>(running_totals_.bytes.get());
    auto* for_next = reinterpret_cast<kernels::u64*>(pass.totals_for_next.bytes.get());
    return {running + pass.first_total,
            for_next != nullptr
                ? for_next
                : reinterpret_cast<kernels::u64*>(frame.totals_on_gpu()) + pass.first_total,
            reinterpret_cast<kernels::u32*>(running + total_count_),
            static_cast<int>(pass.end_total - pass.first_total)};
  }

  [[nodiscard]] std::shared_ptr<GpuFrame> make_frame() const {
    return std::make_shared<GpuFrame>(context_, deliveries_, total_count_);
  }

  [[nodiscard]] bool is_capturing(CUstream stream) const {
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    driver_.get_capture(stream, &status);
    return status != CU_STREAM_CAPTURE_STATUS_NONE;
  }

  std::shared_ptr<const Context> context_;
  const Driver& driver_;
  std::shared_ptr<Deliveries> deliveries_ = std::make_shared<Deliveries>(*context_);
  Owned<CUstream> stream_;
  std::shared_ptr<const Steps> steps_;
  std::size_t total_count_;
  std::vector<Planned> passes_;
  std::size_t array_readers_ = 0;
  Allocation running_totals_;
  Allocation workspace_;
  std::vector<std::shared_ptr<GpuFrame>> frames_;
  std::shared_ptr<GpuFrame> latest_;
  bool latest_on_own_stream_ = true;
  int compiles_ = 0;
};

} // namespace

std::unique_ptr<Executor> make_executor(std::shared_ptr<const Context> context,
                                        std::shared_ptr<const Steps> steps) {
  return std::make_unique<GpuExecutor>(std::move(context), std::move(steps));
}

} // namespace rowflow::detail::cuda
