#include "backends/host/engine.hpp"

#include "backends/engine.hpp"
#include "backends/reference/interpreter.hpp"

#include <map>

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
    reference::unpack(job.input, interpreter_.frame);
    const Value* held = &graph_->input();
    for (std::size_t i = 0; i < graph_->nodes.size(); ++i) {
      const Node& node = graph_->nodes[i];
      if (has_pixels(*node.input)) {
        const bool is_lost = node.input != held || has_pixels(*node.output);
        if (is_lost && graph_->is_needed(held, i + 1)) {
          set_aside_[held->id] = interpreter_.frame;
        }
        if (node.input != held) {
          interpreter_.frame = set_aside_.at(node.input->id);
        }
        held = has_pixels(*node.output) ? node.output : node.input;
      }
      interpreter_.run(node);
    }
    if (job.output) {
      reference::pack(interpreter_.frame, *job.output);
    }
  }

  static bool has_pixels(const Value& value) {
    return value.has_rows() || value.kind == ValueType::bitmap;
  }

  std::shared_ptr<const Graph> graph_;
  reference::Interpreter interpreter_;
  std::map<int, reference::Planes> set_aside_; ///< By `id`, the images that several nodes read.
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
