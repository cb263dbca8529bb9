#pragma once

#include "schedule/pass.hpp"

#include <vector>

namespace rowflow::detail {

/// What a back end can fuse, and what that costs it.
class Budget {
public:
  Budget() = default;
  Budget(const Budget&) = delete;
  Budget& operator=(const Budget&) = delete;
  virtual ~Budget() = default;

  /// Whether the nodes can run together, and that is cheaper than storing what lies between them.
  [[nodiscard]] virtual bool fits(const Pass& pass) const = 0;
  /// Whether a gather can do the work of the node before it, on each pixel that it fetches.
  [[nodiscard]] virtual bool folds_into(const Node& before, const Node& gather) const = 0;
  /// Whether computing a pass's result again costs less than storing it and loading it.
  [[nodiscard]] virtual bool prefers_recomputing(const Pass& /*pass*/) const { return false; }
};

/// Rewrites a graph, and cuts it into as few passes as its nodes' access and the budget allow.
std::vector<Pass> partition(const Graph& graph, const Budget& budget);

} // namespace rowflow::detail
