#include "schedule/liveness.hpp"

#include "image/views.hpp"

namespace rowflow::detail {
namespace {

bool must_be_kept(const Value& value) {
  return value.kind == ValueType::state || value.kind == ValueType::counts ||
         value.kind == ValueType::bitmap || value.is_constant;
}

class Allocator {
public:
  explicit Allocator(const Graph& graph) {
    plan.buffer_of.resize(graph.value_count());
    plan.output_of.resize(graph.value_count());
    for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
      std::optional<std::size_t>& output = plan.output_of[node->output->id];
      output = output ? output : graph.output_number(node->output);
      if (node->has(kInPlace)) {
        plan.output_of[node->input->id] = output;
      }
    }
  }

  /// Its result, if that has no rows or `stores_rows` is set, and its state.
  void place(const Node& node, bool stores_rows) {
    if (node.has(kInPlace)) {
      plan.buffer_of[node.output->id] = plan.buffer_of[node.input->id];
    } else if (node.output->has_rows() ? stores_rows && !plan.output_of[node.output->id]
                                       : !node.output->is_reported) {
      place(*node.output);
    }
    if (node.state != nullptr) {
      place(*node.state);
    }
  }

  /// Frees each buffer that holds no value which the passes [first, end) read.
  void free_unread(const Pass* first, const Pass* end) {
    free_.assign(plan.buffers.size(), true);
    for (; first != end; ++first) {
      for (const Node& node : first->nodes) {
        for (const Input& input : node.inputs()) {
          if (const std::optional<std::size_t>& buffer = plan.buffer_of[input.value->id]) {
            free_[*buffer] = false;
          }
        }
      }
    }
  }

  void place(const Value& value) {
    const std::size_t bytes = value.has_rows() ? storage_bytes(value.info) : value.bytes;
    // Of the free buffers, the one whose size is nearest.
    const auto misfit = [&](std::size_t index) {
      return std::max(plan.buffers[index].bytes, bytes) -
             std::min(plan.buffers[index].bytes, bytes);
    };
    std::optional<std::size_t> chosen;
    for (std::size_t i = 0; i < free_.size() && !must_be_kept(value); ++i) {
      if (free_[i] && !plan.buffers[i].is_kept && (!chosen || misfit(i) < misfit(*chosen))) {
        chosen = i;
      }
    }
    if (chosen) {
      free_[*chosen] = false;
      plan.buffers[*chosen].bytes = std::max(plan.buffers[*chosen].bytes, bytes);
    } else {
      plan.buffers.push_back({bytes, must_be_kept(value)});
    }
    plan.buffer_of[value.id] = chosen.value_or(plan.buffers.size() - 1);
  }

  BufferPlan plan;

private:
  std::vector<bool> free_;
};

} // namespace

BufferPlan plan_buffers(const std::vector<Pass>& passes) {
  Allocator allocator(*passes.front().graph);
  for (const Value* painted : passes.front().graph->paintings()) {
    allocator.place(*painted);
  }
  for (const Pass& pass : passes) {
    allocator.free_unread(&pass, passes.data() + passes.size());
    for (const Node& node : pass.nodes) {
      allocator.place(node, pass.store == Pass::Store::buffer && node.output == &pass.result());
    }
  }
  return allocator.plan;
}

BufferPlan plan_separate_buffers(const Graph& graph) {
  Allocator allocator(graph);
  for (const Node& node : graph.nodes) {
    allocator.place(node, false);
  }
  return allocator.plan;
}

} // namespace rowflow::detail
