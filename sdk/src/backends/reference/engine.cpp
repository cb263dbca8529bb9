#include "backends/host/engine.hpp"

#include "backends/backends.hpp"
#include "backends/reference/interpreter.hpp"
#include "backends/reference/rows.hpp"

namespace rowflow::detail {
namespace {

class ReferenceExecutor final : public HostExecutor {
public:
  explicit ReferenceExecutor(std::shared_ptr<const Steps> steps)
      : HostExecutor(*steps), steps_(std::move(steps)) {
    interpreter_.workspace = workspace();
  }

  void set_levels(std::shared_ptr<const Steps> steps) override { steps_ = std::move(steps); }

private:
  void run(const Job& job, std::vector<std::uint64_t>& totals) override {
    totals.assign(steps_->back().end_total, 0);
    reference::unpack(job.input, interpreter_.frame);
    for (std::size_t i = 0; i < steps_->size(); ++i) {
      const Step& step = (*steps_)[i];
      if (step.is_any<PixelateOperation>()) {
        interpreter_.regions = regions_of(*steps_, i, job.regions);
      }
      interpreter_.apply(step, totals.data());
    }
    if (job.output) {
      reference::pack(interpreter_.frame, *job.output);
    }
  }

  std::shared_ptr<const Steps> steps_;
  reference::Interpreter interpreter_;
};

class ReferenceEngine final : public HostEngine {
public:
  ReferenceEngine() : HostEngine(Backend::reference, "CPU") {}

  std::unique_ptr<Executor> prepare(std::shared_ptr<const Steps> steps) override {
    return std::make_unique<ReferenceExecutor>(std::move(steps));
  }

  std::unique_ptr<RowExecutor> prepare_rows(const RowJob& job) override {
    return reference::make_row_executor(job);
  }
};

} // namespace

std::shared_ptr<Engine> open_reference() { return std::make_shared<ReferenceEngine>(); }

} // namespace rowflow::detail
