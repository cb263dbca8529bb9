#include "schedule/partition.hpp"

#include "graph/graph.hpp"

#include <iterator>

namespace rowflow::detail {
namespace {

/// Whether the rows that come out of the pass are all that the node waits for, but for an operand.
bool takes_rows_of(const Pass& pass, const Node& node) {
  return !pass.front().has(kStandalone) && !node.has(kStandalone) && node.input == &pass.result();
}

/// Appends node number `index` if it can run in the same sweep.
bool try_to_fuse(Pass& pass, std::size_t index, const Budget& budget) {
  const Node& node = pass.graph->nodes[index];
  // A pass stores only its last image, so it ends at one that a later node needs too.
  const bool hides_needed_image =
      !node.reduces() && pass.makes(node.input) && pass.graph->is_needed(node.input, index + 1);
  const bool folds = pass.nodes.size() == 1 && node.access.kind == AccessPattern::gather &&
                     budget.folds_into(pass.front(), node);
  if (!takes_rows_of(pass, node) || hides_needed_image || pass.makes(node.operand) ||
      (node.access.needs_all() && !folds)) {
    return false;
  }
  pass.nodes.push_back(node);
  if (folds || budget.fits(pass)) {
    return true;
  }
  pass.nodes.pop_back();
  return false;
}

/// The start of the pass for a node that cannot join `before`.
Pass pass_after(const Pass& before, const Node& node, const Budget& budget) {
  Pass next{before.graph, {}};
  if (takes_rows_of(before, node) && before.makes(node.operand) && !node.access.needs_all() &&
      budget.prefers_recomputing(before)) {
    std::copy_if(before.nodes.begin(), before.nodes.end(), std::back_inserter(next.nodes),
                 [](const Node& earlier) { return !earlier.reduces(); });
  }
  return next;
}

void choose_stores(std::vector<Pass>& passes) {
  for (auto pass = passes.begin(); pass != passes.end(); ++pass) {
    const Value& result = pass->result();
    const auto loads_it = [&](const Pass& later) { return &later.source() == &result; };
    if (pass->makes(&result) && std::any_of(pass + 1, passes.end(), loads_it)) {
      pass->store = Pass::Store::buffer;
    }
  }
  // A node that works in place finds its input where its own result is to lie.
  passes.back().store = Pass::Store::output;
  for (std::size_t i = passes.size() - 1; i > 0; --i) {
    if (passes[i].front().has(kInPlace) && passes[i].source().has_rows()) {
      passes[i - 1].store = passes[i].store;
    }
  }
}

} // namespace

std::vector<Pass> partition(const Graph& graph, const Budget& budget) {
  const auto shared = std::make_shared<const Graph>(rewritten(graph));
  std::vector<Pass> passes{{shared, {shared->nodes.front()}}};
  for (std::size_t i = 1; i < shared->nodes.size(); ++i) {
    if (!try_to_fuse(passes.back(), i, budget)) {
      passes.push_back(pass_after(passes.back(), shared->nodes[i], budget));
      passes.back().nodes.push_back(shared->nodes[i]);
    }
  }
  choose_stores(passes);
  return passes;
}

} // namespace rowflow::detail
