#pragma once

#include "graph/graph.hpp"

namespace rowflow::detail {

/// A graph that gives the same bytes with less work. The reference back end runs the original, so
/// each comparison with it checks that.
Graph rewritten(Graph graph);

} // namespace rowflow::detail
