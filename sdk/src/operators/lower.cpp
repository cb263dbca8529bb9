#include "common/text.hpp"
#include "operators/operator.hpp"
#include "operators/stage.hpp"

namespace rowflow::detail {
namespace {

/// A table can fill pages.
std::string abridged(const std::string& stage) {
  constexpr std::size_t kMostShown = 100;
  const std::size_t list = stage.find('[');
  return list != std::string::npos && stage.size() > kMostShown
             ? stage.substr(0, stage.find(' ', list)) + " ...])"
             : stage;
}

const Value& add_stage(Graph& graph, const Stage& stage, const Value& input) {
  const auto is_new = [first = static_cast<int>(graph.value_count())](const Node& node) {
    return node.output->id >= first;
  };
  const Value* result = stage.parts.empty() ? &stage.op->lower(graph, stage, input) : &input;
  for (const Stage& part : stage.parts) {
    result = &add_stage(graph, part, *result);
  }
  const std::string text = stage.to_string();
  for (Node& node : graph.nodes) {
    if (is_new(node)) {
      node.stage = text;
    }
  }
  // `explain` shows a composed operator as its parts, since those may fall in different passes.
  if (!graph.nodes.empty() && is_new(graph.nodes.back()) && graph.nodes.back().label.empty()) {
    graph.nodes.back().label = text;
  }
  return *result;
}

} // namespace

ImageInfo as_read(const std::vector<Stage>& stages, ImageInfo input) {
  const Stage& first = stages.front();
  return first.op->reads_as != nullptr ? first.op->reads_as(first, input) : input;
}

Graph lower(const std::vector<Stage>& stages, const ImageInfo& input) {
  Graph graph(as_read(stages, input));
  const Value* value = &graph.input();
  if (value->info.packing != Packing::none && stages.front().op->reads_as == nullptr) {
    value = &add_stages(graph, concat("unpack(", to_string(input.packing), ')'), *value);
  }
  for (const Stage& stage : stages) {
    try {
      value = &add_stage(graph, stage, *value);
    } catch (const Error& error) {
      fail(error.code(), abridged(stage.to_string()), " on ", describe(value->info), ": ",
           error.what());
    }
  }
  graph.finish(*value);
  graph.text = to_text(stages);
  return graph;
}

const Value& add_stages(Graph& graph, std::string_view text, const Value& input) {
  const Value* value = &input;
  for (const Stage& stage : parse_stages(text)) {
    value = &add_stage(graph, stage, *value);
  }
  return *value;
}

} // namespace rowflow::detail
