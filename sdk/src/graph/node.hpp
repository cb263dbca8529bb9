#pragma once

#include "graph/kinds.hpp"

#include <algorithm>
#include <string>
#include <vector>

namespace rowflow::detail {

/// An input of a node, and how it is read.
struct Input {
  /// Of an image: its gray, luma or R, G and B; its Y, U and V; or its alpha.
  enum Part { active, with_chroma, alpha };

  const Value* value = nullptr;
  AccessPattern access{};
  Part part = active;
};

/// One operation of a graph. Its values belong to the graph.
struct Node {
  NodeKind kind;
  const Value* input = nullptr;
  AccessPattern access;
  const Value* operand = nullptr; ///< A second input, such as a table. It is read whole.
  const Value* output = nullptr;
  const Value* state = nullptr;
  unsigned traits = 0;
  Chroma chroma = Chroma::passes;
  std::optional<Move> move;
  AccessPattern chroma_access;

  std::vector<Input> others{}; ///< Further images of the input's size, and tables.
  std::string stage{};         ///< The stage of the chain that it comes from, for messages.
  std::string label{};         ///< The stages that are complete once it has run, for `explain`.

  [[nodiscard]] const Layout& input_layout() const { return layout_of(input->info.format); }
  [[nodiscard]] bool has(Trait trait) const { return (traits & trait) != 0; }
  [[nodiscard]] bool converts() const { return chroma >= Chroma::replaced; }
  [[nodiscard]] bool reads(const Value* value) const {
    return any_input([value](const Input& one) { return one.value == value; });
  }
  [[nodiscard]] bool has_window() const {
    return any_input([](const Input& one) { return one.access.kind == AccessPattern::window; });
  }

  /// Its own input first, and then the others. The operand comes last.
  [[nodiscard]] std::vector<Input> inputs() const {
    std::vector<Input> all;
    any_input([&all](const Input& one) {
      all.push_back(one);
      return false;
    });
    return all;
  }
  /// The same, with no allocation.
  template <class Test> bool any_input(const Test& test) const {
    const bool joins = chroma == Chroma::mixed && is_yuv(input->info);
    return test(Input{input, access, joins ? Input::with_chroma : Input::active}) ||
           std::any_of(others.begin(), others.end(), test) ||
           (operand != nullptr && test(Input{operand, {AccessPattern::whole}}));
  }

  /// Whether it only counts its input, which can therefore go on to the next node.
  [[nodiscard]] bool reduces() const {
    return output->kind == ValueType::totals || output->kind == ValueType::counts;
  }
  /// Null unless it moves pixels in this way.
  template <class How> [[nodiscard]] const How* moves_by() const {
    return move ? std::get_if<How>(&move->how) : nullptr;
  }

  // Only rewrites and a back end's own code ask these.
  template <class Kind> [[nodiscard]] const Kind* as() const { return std::get_if<Kind>(&kind); }
  /// Of a `SampleFunction` or a `ChromaFunction`, and else null.
  [[nodiscard]] const SampleFunction* function() const {
    const auto* of_chroma = as<ChromaFunction>();
    return of_chroma != nullptr ? &of_chroma->function : as<SampleFunction>();
  }
  template <class Arithmetic> [[nodiscard]] const Arithmetic* arithmetic() const {
    const auto* function = as<SampleFunction>();
    return function != nullptr ? std::get_if<Arithmetic>(&function->arithmetic) : nullptr;
  }
};

/// The nodes that lead to a value, each by its own input, in their order.
inline std::vector<Node> path_to(const std::vector<Node>& nodes, const Value& value) {
  std::vector<Node> path;
  const Value* wanted = &value;
  for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
    if (node->output == wanted) {
      wanted = path.emplace_back(*node).input;
    }
  }
  std::reverse(path.begin(), path.end());
  return path;
}

/// A label that begins a statement begins with "; ".
inline void append_label(std::string& label, const std::string& more) {
  label += (label.empty() || more.empty() || more.front() == ';' ? "" : " | ") + more;
}

} // namespace rowflow::detail
