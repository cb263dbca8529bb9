#include "backends/cuda/cache/kernel_supply.hpp"
#include "backends/cuda/driver/parts.hpp"
#include "backends/cuda/run/frame.hpp"
#include "backends/cuda/run/launcher.hpp"
#include "backends/cuda/run/standalone.hpp"

namespace rowflow::detail::cuda {
namespace {

/// A pass, and one of the two kinds of launcher.
struct Planned {
  Pass pass;
  std::optional<StandaloneLauncher> standalone{};
  std::optional<Launcher> launcher{};
  std::optional<Launcher> array_launcher{}; ///< For an input in CUDA arrays, once one has come.
};

class GpuExecutor final : public Executor {
public:
  GpuExecutor(std::shared_ptr<const Context> context, const std::vector<Pass>& passes)
      : context_(std::move(context)), driver_(context_->driver), stream_(context_->make_stream()),
        total_count_(passes.front().graph->total_words()), reads_arrays_(reads_arrays(passes)),
        buffers_(plan_buffers(passes), [this](const BufferPlan::Buffer& buffer) {
          return buffer.is_kept ? zeros(buffer.bytes)
                                : allocate(*context_, buffer.bytes, Memory::device);
        }) {
    std::vector<Launcher*> launchers;
    passes_.reserve(passes.size());
    for (const Pass& pass : passes) {
      Planned& planned = passes_.emplace_back(Planned{pass});
      if (runs_alone(pass)) {
        compiles_ += planned.standalone.emplace(*context_, pass).compiles();
      } else {
        launchers.push_back(&planned.launcher.emplace(context_, pass, Feed::frames, &buffers_));
      }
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
    // Frames share totals and buffers, so they keep their order across streams.
    if (latest_ && !captured && (job.stream || !latest_on_own_stream_)) {
      driver_.queue_wait(stream, latest_->done(), 0);
    }

    deliveries_->make_into(job.input);
    if (job.output) {
      deliveries_->make_into(*job.output);
    }

    frame->begin(stream, captured);
    if (graph().has_alarm()) {
      frame->clear_total(graph().alarm_word());
    }
    Job on_gpu = job;
    if (job.input.memory != Memory::array || !reads_arrays_) {
      on_gpu.input = frame->take_input(job.input);
    }
    if (job.output) {
      on_gpu.output = frame->take_output(*job.output);
    }
    for (const Planned& planned : passes_) {
      frame->report.launches += launch(planned, on_gpu, *frame, stream);
    }
    frame->end();

    if (!captured) {
      latest_ = frame;
      latest_on_own_stream_ = !job.stream;
    }
    return frame;
  }

  void expect(Memory input) override {
    if (input != Memory::array || !reads_arrays_ || passes_.front().array_launcher) {
      return;
    }
    // They are kept only once all have loaded.
    std::vector<std::optional<Launcher>> readers(passes_.size());
    std::vector<Launcher*> launchers;
    for (std::size_t i = 0; i < passes_.size(); ++i) {
      if (const Pass& pass = passes_[i].pass; pass.loads_input()) {
        launchers.push_back(&readers[i].emplace(context_, pass, Feed::arrays, &buffers_));
      }
    }
    load_kernels(launchers);
    for (std::size_t i = 0; i < passes_.size(); ++i) {
      passes_[i].array_launcher = std::move(readers[i]);
    }
  }

  void set_parameters(std::shared_ptr<const Graph> graph) override {
    std::vector<Pass> passes = partition(*graph, frame_budget());
    for (std::size_t i = 0; i < passes.size(); ++i) {
      passes_.at(i).pass = std::move(passes[i]);
      for (std::optional<Launcher>* launcher : {&passes_[i].launcher, &passes_[i].array_launcher}) {
        if (*launcher) {
          if ((*launcher)->has_tables()) {
            drain();
          }
          (*launcher)->set_parameters(passes_[i].pass);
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
    for (const Node& node : graph().nodes) {
      if (node.state != nullptr) {
        clear(buffers_.address(*node.state), kStateHeaderBytes);
      }
    }
  }

  [[nodiscard]] int compiles() const override { return compiles_; }

private:
  [[nodiscard]] const Graph& graph() const { return *passes_.front().pass.graph; }

  /// Returns how many kernels it launched.
  int launch(const Planned& planned, const Job& job, const GpuFrame& frame, CUstream stream) const {
    const Pass& pass = planned.pass;
    if (planned.standalone) {
      return planned.standalone->launch(pass, job, buffers_, stream);
    }
    const ConstImageView source = buffers_.source_of(pass, job.input);
    (source.memory == Memory::array ? planned.array_launcher : planned.launcher)
        .value()
        .launch(source, buffers_.target_of(pass, job.output), {0, pass.extent().height},
                totals_of(pass, frame), stream,
                reinterpret_cast<kernels::u64*>(frame.totals_on_gpu()) + graph().alarm_word());
    return 1;
  }

  void load_kernels(const std::vector<Launcher*>& launchers) {
    std::vector<std::string> sources;
    std::vector<std::pair<Launcher*, std::size_t>> starts;
    for (Launcher* launcher : launchers) {
      starts.emplace_back(launcher, sources.size());
      const std::vector<std::string> own = launcher->sources();
      sources.insert(sources.end(), own.begin(), own.end());
    }
    const Cubins cubins = obtain_kernels(sources, context_->gpu(), &graph());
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

  /// Totals that only a node reads never leave the GPU.
  [[nodiscard]] kernels::Totals totals_of(const Pass& pass, const GpuFrame& frame) const {
    const Node* first =
        pass.find([](const Node& node) { return node.output->kind == ValueType::totals; });
    if (first == nullptr) {
      return {};
    }
    const Value& totals = *first->output;
    auto* running = reinterpret_cast<kernels::u64*>(running_totals_.bytes.get());
    return {running + totals.first_word,
            totals.is_reported
                ? reinterpret_cast<kernels::u64*>(frame.totals_on_gpu()) + totals.first_word
                : reinterpret_cast<kernels::u64*>(buffers_.address(totals)),
            reinterpret_cast<kernels::u32*>(running + total_count_),
            static_cast<int>(pass.end_word() - totals.first_word)};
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
  std::size_t total_count_;
  bool reads_arrays_;
  Buffers buffers_;
  std::vector<Planned> passes_;
  Allocation running_totals_;
  std::vector<std::shared_ptr<GpuFrame>> frames_;
  std::shared_ptr<GpuFrame> latest_;
  bool latest_on_own_stream_ = true;
  int compiles_ = 0;
};

} // namespace

std::unique_ptr<Executor> make_executor(std::shared_ptr<const Context> context,
                                        const Graph& graph) {
  return std::make_unique<GpuExecutor>(std::move(context), partition(graph, frame_budget()));
}

} // namespace rowflow::detail::cuda
