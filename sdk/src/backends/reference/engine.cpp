#include "backends/host/engine.hpp"

#include "backends/engine.hpp"
#include "backends/reference/interpreter.hpp"
#include "image/views.hpp"

#include <algorithm>
#include <vector>

namespace rowflow::detail {
namespace {

/// Runs the graph as it was lowered, so that it shares no rewrite or pass with what it checks.
class ReferenceExecutor final : public HostExecutor {
public:
  explicit ReferenceExecutor(std::shared_ptr<const Graph> graph)
      : HostExecutor(*graph, plan_separate_buffers(*graph)), graph_(std::move(graph)) {
    interpreter_.buffers = &buffers();
  }

  void set_parameters(std::shared_ptr<const Graph> graph) override { graph_ = std::move(graph); }

private:
  void run(const Job& job, std::uint64_t* totals) override {
    interpreter_.totals = totals;
    interpreter_.alarm = totals + graph_->alarm_word();
    interpreter_.regions = job.regions;
    const auto load = [this, &job](const Value& value, reference::Planes& planes) {
      if (value.input_number) {
        return reference::unpack(job.inputs.at(*value.input_number).value(), planes);
      }
      canvas_.resize(std::max(canvas_.size(), storage_bytes(value.info)));
      const ImageView canvas = lay_out(value.info, Memory::host, canvas_.data());
      value.painting.value().paint(canvas);
      reference::unpack(canvas, planes);
    };
    const auto deliver = [this, &job](const Value& value, const reference::Planes& planes) {
      if (const std::optional<std::size_t> number = graph_->output_number(&value)) {
        reference::pack(planes, job.outputs.at(*number).value());
      }
    };
    interpreter_.run(graph_->nodes, graph_->output(), load, deliver);
    if (job.outputs[0]) {
      reference::pack(interpreter_.frame, *job.outputs[0]);
    }
  }

  std::shared_ptr<const Graph> graph_;
  reference::Interpreter interpreter_;
  std::vector<std::uint8_t> canvas_;
};

class ReferenceEngine final : public HostEngine {
public:
  ReferenceEngine() : HostEngine(Backend::reference, "CPU") {}

  std::unique_ptr<Executor> prepare(std::shared_ptr<const Graph> graph) override {
    return std::make_unique<ReferenceExecutor>(std::move(graph));
  }

  std::unique_ptr<RowExecutor> prepare_rows(const RowJob& job) override {
    return reference::make_row_executor(job);
  }
};

} // namespace

std::shared_ptr<Engine> open_reference() { return std::make_shared<ReferenceEngine>(); }

} // namespace rowflow::detail
