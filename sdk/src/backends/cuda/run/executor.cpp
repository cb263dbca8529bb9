#include "backends/cuda/cache/kernel_supply.hpp"
#include "backends/cuda/driver/parts.hpp"
#include "backends/cuda/run/frame.hpp"
#include "backends/cuda/run/launcher.hpp"
#include "backends/cuda/run/standalone.hpp"
#include "image/views.hpp"

#include <algorithm>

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
    make_constants();
  }

  ~GpuExecutor() override {
    try {
      GpuExecutor::drain();
    } catch (const std::exception&) {
      // After a GPU fault nothing is running, and the call that met it has reported it.
    }
  }

  std::shared_ptr<Frame> submit(const Job& job) override {
    // Kernels for arrays take all inputs so. Among others, an array is copied.
    const bool is_in_arrays =
        reads_arrays_ && std::all_of(job.inputs.begin(), job.inputs.end(), [](const auto& input) {
          return !input || input->memory == Memory::array;
        });
    if (is_in_arrays) {
      expect(Memory::array);
    }
    const Context::Scope scope(*context_);
    const auto stream = job.stream ? static_cast<CUstream>(*job.stream) : stream_.get();
    const bool captured = job.stream && is_capturing(stream);
    const std::shared_ptr<GpuFrame> frame = spare_frame(frames_, [this] { return make_frame(); });
    // Frames share totals and buffers, so they keep their order across streams.
    if (latest_ && !captured && (job.stream || !latest_on_own_stream_)) {
      driver_.queue_wait(stream, latest_->done(), 0);
    }

    for (std::size_t i = 0; i < kMaxPorts; ++i) {
      if (job.inputs.at(i)) {
        deliveries_->make_into(*job.inputs.at(i));
      }
      if (job.outputs.at(i)) {
        deliveries_->make_into(*job.outputs.at(i));
      }
    }

    frame->begin(stream, captured);
    if (graph().has_alarm()) {
      frame->clear_total(graph().alarm_word());
    }
    Job on_gpu = job;
    for (std::size_t i = 0; i < kMaxPorts; ++i) {
      if (job.inputs.at(i) && !is_in_arrays) {
        on_gpu.inputs.at(i) = frame->take_input(i, *job.inputs.at(i));
      }
      if (job.outputs.at(i)) {
        on_gpu.outputs.at(i) = frame->take_output(i, *job.outputs.at(i));
      }
    }
    auto* totals = reinterpret_cast<kernels::u64*>(frame->totals_on_gpu());
    for (const Planned& planned : passes_) {
      if (!planned.pass.is_constant()) {
        frame->report.launches += launch(planned, on_gpu, totals, stream);
      }
    }
    frame->end();

    if (!captured) {
      latest_ = frame;
      latest_on_own_stream_ = !job.stream;
    }
    return frame;
  }

  void expect(Memory input) override {
    if (input != Memory::array || !reads_arrays_ || has_array_launchers_) {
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
    has_array_launchers_ = true;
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
    make_constants();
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

  /// Returns how many kernels it launched. `totals` are the frame's.
  int launch(const Planned& planned, const Job& job, kernels::u64* totals, CUstream stream) const {
    const Pass& pass = planned.pass;
    if (planned.standalone) {
      return planned.standalone->launch(pass, job, buffers_, totals, stream);
    }
    PassImages images{buffers_.view_of(pass.source(), job), buffers_.target_of(pass, job)};
    if (!images.output && pass.nodes.size() == 1 && pass.front().as<Copy>() != nullptr) {
      return 0;
    }
    const bool reads_arrays = pass.loads_input() && job.inputs[0]->memory == Memory::array;
    const Launcher& launcher = (reads_arrays ? planned.array_launcher : planned.launcher).value();
    for (std::size_t i = 0; i < launcher.loads().size(); ++i) {
      images.loads.at(i) = buffers_.view_of(*launcher.loads()[i].value, job);
    }
    launcher.launch(images, {0, pass.extent().height}, totals_of(pass, totals), stream,
                    totals != nullptr ? totals + graph().alarm_word() : nullptr);
    return 1;
  }

  /// Paints the pictures and runs the passes that depend on them alone, unless those are as before.
  void make_constants() {
    std::string constants = constants_of(graph());
    if (constants == constants_) {
      return;
    }
    GpuExecutor::drain();
    constants_.clear();
    const Context::Scope scope(*context_);
    for (const Value* painted : graph().paintings()) {
      const Allocation bytes = allocate_host(storage_bytes(painted->info));
      const ImageView canvas = lay_out(painted->info, Memory::host, bytes.bytes.get());
      painted->painting->paint(canvas);
      copy_now(driver_, canvas, buffers_.view(*painted), stream_.get());
    }
    for (const Planned& planned : passes_) {
      if (planned.pass.is_constant()) {
        launch(planned, {}, nullptr, stream_.get());
      }
    }
    driver_.wait_for_stream(stream_.get());
    constants_ = std::move(constants);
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
  [[nodiscard]] kernels::Totals totals_of(const Pass& pass, kernels::u64* of_frame) const {
    const Node* first =
        pass.find([](const Node& node) { return node.output->kind == ValueType::totals; });
    if (first == nullptr) {
      return {};
    }
    const Value& totals = *first->output;
    auto* running = reinterpret_cast<kernels::u64*>(running_totals_.bytes.get());
    return {running + totals.first_word,
            totals.is_reported ? of_frame + totals.first_word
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
  bool has_array_launchers_ = false;
  std::string constants_; ///< Of the graph whose constant images the buffers hold.
  int compiles_ = 0;
};

} // namespace

std::unique_ptr<Executor> make_executor(std::shared_ptr<const Context> context,
                                        const Graph& graph) {
  return std::make_unique<GpuExecutor>(std::move(context), partition(graph, frame_budget()));
}

} // namespace rowflow::detail::cuda
