#include "graph/graph.hpp"

#include <algorithm>

namespace rowflow::detail {
namespace {

/// A neighbour takes over its label. There must be one.
void remove_node(Graph& graph, std::size_t index) {
  std::vector<Node>& nodes = graph.nodes;
  if (index > 0) {
    append_label(nodes[index - 1].label, nodes[index].label);
  } else {
    append_label(nodes[0].label, nodes[1].label);
    nodes[1].label = nodes[0].label;
  }
  nodes.erase(nodes.begin() + index);
}

void drop_dead_nodes(Graph& graph) {
  for (std::size_t i = graph.nodes.size(); i-- > 0;) {
    const Value* result = graph.nodes[i].output;
    if (!result->is_reported && !graph.is_needed(result, i + 1)) {
      remove_node(graph, i);
    }
  }
}

bool is_chroma_read(const Graph& graph, const Value& image) {
  if (image.kind != ValueType::image || !is_yuv(image.info)) {
    return false;
  }
  return &image == &graph.output() || graph.output_number(&image) ||
         std::any_of(graph.nodes.begin(), graph.nodes.end(), [&](const Node& node) {
           const bool goes_on = node.input == &image &&
                                (node.chroma == Chroma::passes || node.chroma == Chroma::filtered);
           return (goes_on && is_chroma_read(graph, *node.output)) ||
                  node.any_input([&](const Input& one) {
                    return one.value == &image && one.part == Input::with_chroma;
                  });
         });
}

/// So `gaussian(9) | sobel` smooths no colour that `sobel` would then take away.
void drop_dead_chroma(Graph& graph) {
  for (std::size_t i = graph.nodes.size(); i-- > 0;) {
    const Node& node = graph.nodes[i];
    if (node.chroma == Chroma::filtered && !is_chroma_read(graph, *node.output)) {
      graph.replace(node.output, node.input);
      remove_node(graph, i);
    }
  }
}

/// The copy that a node changes in place stays, and so does a graph's only node. So does one that
/// gives an output pixels which no other node would store there.
void drop_copies(Graph& graph) {
  for (std::size_t i = graph.nodes.size(); i-- > 0 && graph.nodes.size() > 1;) {
    const Node& node = graph.nodes[i];
    const bool is_changed =
        std::any_of(graph.nodes.begin(), graph.nodes.end(), [&](const Node& other) {
          return other.input == node.output && other.has(kInPlace);
        });
    const Value& from = *node.input;
    const bool is_made_for_it =
        !from.input_number && !from.is_constant && !graph.output_number(&from);
    if (node.as<Copy>() != nullptr && !is_changed &&
        (is_made_for_it || !graph.output_number(node.output))) {
      graph.replace(node.output, node.input);
      remove_node(graph, i);
    }
  }
}

/// A gradient's length exceeds a level when its square exceeds another, and that needs no root.
void threshold_before_root(Graph& graph) {
  for (std::size_t i = 0; i + 1 < graph.nodes.size(); ++i) {
    Node& node = graph.nodes[i];
    const Node& next = graph.nodes[i + 1];
    const auto* gradient = node.arithmetic<Gradient>();
    const auto* threshold = next.arithmetic<Threshold>();
    // Squares of wider samples are not exact, and a blank border is blanked before the threshold.
    if (gradient == nullptr || threshold == nullptr || gradient->is_l1 ||
        next.input != node.output || graph.is_needed(node.output, i + 2) ||
        node.input_layout().type != SampleType::u8 || node.access.border == Border::blank) {
      continue;
    }
    auto& both = std::get<SampleFunction>(node.kind);
    both.arithmetic = Gradient{false, *threshold};
    both.define = [first = both.define,
                   second = next.as<SampleFunction>()->define](Window in, float* out, int count) {
      first(in, out, count);
      second(Window(out, 0), out, count);
    };
    node.output = next.output;
    node.stage += " | " + next.stage;
    remove_node(graph, i + 1);
  }
}

/// What is made only once then has passes of its own.
void constants_first(Graph& graph) {
  std::stable_partition(graph.nodes.begin(), graph.nodes.end(),
                        [](const Node& node) { return node.output->is_constant; });
}

} // namespace

Graph rewritten(Graph graph) {
  for (const auto rewrite :
       {drop_dead_nodes, drop_dead_chroma, drop_copies, threshold_before_root, constants_first}) {
    rewrite(graph);
  }
  graph.finish(graph.output());
  return graph;
}

} // namespace rowflow::detail
