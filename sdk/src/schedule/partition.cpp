#include "schedule/partition.hpp"

#include "graph/graph.hpp"

#include <algorithm>
#include <functional>
#include <iterator>

namespace rowflow::detail {
namespace {

bool has_one_size(const ImageInfo& a, const ImageInfo& b) {
  return a.width == b.width && a.height == b.height;
}

/// Whether it is no plain reader of rows, so that it must be the start of the trunk.
bool is_source(const Node& node) {
  return node.access.needs_all() || node.input->info.packing != Packing::none;
}

/// Whether an image that the pass makes, other than `kept`, is needed from node number `next` on.
bool would_lose_image(const Pass& pass, const Value* kept, std::size_t next) {
  return pass.any([&](const Node& node) {
    return node.output != kept && node.output->has_rows() &&
           pass.graph->is_needed(node.output, next);
  });
}

bool folds(const Pass& pass, std::size_t index, const Budget& budget) {
  const Node& node = pass.graph->nodes[index];
  return pass.nodes.size() == 1 && node.access.kind == AccessPattern::gather &&
         node.input == &pass.result() && !would_lose_image(pass, nullptr, index + 1) &&
         node.output->is_constant == pass.is_constant() && budget.folds_into(pass.front(), node);
}

/// Whether rows can go through node number `index` in the same sweep, on any back end.
bool can_join(const Pass& pass, std::size_t index) {
  const Node& node = pass.graph->nodes[index];
  const Value& latest = pass.result();
  if (pass.front().has(kStandalone) || node.has(kStandalone) || is_source(node) ||
      node.output->is_constant != pass.is_constant() || latest.kind != ValueType::image ||
      !has_one_size(node.input->info, latest.info) || pass.makes(node.operand)) {
    return false;
  }
  // All images of a sweep lie alike, so nothing can go round a crop or a flip.
  return !node.move ||
         !(would_lose_image(pass, node.input, index) || would_lose_image(pass, nullptr, index + 1));
}

/// Whether the pass can end before node number `next`. It stores only its last image, and only a
/// count may come after that.
bool can_end(const Pass& pass, std::size_t next) {
  const auto last =
      std::find_if_not(pass.nodes.rbegin(), pass.nodes.rend(), std::mem_fn(&Node::reduces));
  const Node* first = pass.find(is_source);
  return !would_lose_image(pass, last != pass.nodes.rend() ? last->output : nullptr, next) &&
         (first == nullptr || pass.is_on_trunk(*first));
}

/// Appends as many of the nodes from number `next` on as can be, and returns the one after them.
/// Between a fork and its join a pass cannot end, so it goes on in the hope of the join.
std::size_t grow(Pass& pass, std::size_t next, const Budget& budget) {
  const std::vector<Node>& nodes = pass.graph->nodes;
  if (next < nodes.size() && folds(pass, next, budget)) {
    pass.nodes.push_back(nodes[next++]);
  }
  std::size_t end = next;
  while (next < nodes.size() && can_join(pass, next)) {
    pass.nodes.push_back(nodes[next++]);
    if (can_end(pass, next)) {
      if (pass.loads().size() > kMaxLoads || !budget.fits(pass)) {
        break;
      }
      end = next;
    }
  }
  pass.nodes.resize(pass.nodes.size() - (next - end));
  return end;
}

/// The start of the pass for node number `index`, which cannot join `before`.
Pass pass_after(const Pass& before, std::size_t index, const Budget& budget) {
  const Node& node = before.graph->nodes[index];
  Pass next{before.graph, {}};
  if (!before.front().has(kStandalone) && node.input == &before.result() &&
      before.makes(node.operand) && !node.access.needs_all() && before.is_straight() &&
      !before.graph->is_needed(node.input, index + 1) && budget.prefers_recomputing(before)) {
    std::copy_if(before.nodes.begin(), before.nodes.end(), std::back_inserter(next.nodes),
                 [](const Node& earlier) { return !earlier.reduces(); });
  }
  next.nodes.push_back(node);
  return next;
}

void choose_stores(std::vector<Pass>& passes) {
  for (auto pass = passes.begin(); pass != passes.end(); ++pass) {
    const Value* result = &pass->result();
    const auto loads_it = [&](const Pass& later) { return later.loads(result); };
    if (pass->makes(result) &&
        (pass->graph->output_number(result) || std::any_of(pass + 1, passes.end(), loads_it))) {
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
  std::vector<Pass> passes;
  for (std::size_t i = 0; i < shared->nodes.size(); i = grow(passes.back(), i + 1, budget)) {
    passes.push_back(passes.empty() ? Pass{shared, {shared->nodes[i]}}
                                    : pass_after(passes.back(), i, budget));
  }
  choose_stores(passes);
  return passes;
}

} // namespace rowflow::detail
