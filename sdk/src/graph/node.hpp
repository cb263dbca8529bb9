#pragma once

#include "graph/kinds.hpp"

#include <string>

namespace rowflow::detail {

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

  std::string stage{}; ///< The stage of the chain that it comes from, for messages.
  std::string label{}; ///< The stages that are complete once it has run, for `explain`.

  [[nodiscard]] const Layout& input_layout() const { return layout_of(input->info.format); }
  [[nodiscard]] bool has(Trait trait) const { return (traits & trait) != 0; }
  [[nodiscard]] bool converts() const { return chroma >= Chroma::replaced; }
  [[nodiscard]] bool reads(const Value* value) const { return input == value || operand == value; }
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

inline void append_label(std::string& label, const std::string& more) {
  label += (label.empty() || more.empty() ? "" : " | ") + more;
}

} // namespace rowflow::detail
