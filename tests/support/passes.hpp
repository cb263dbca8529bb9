#pragma once

#include "backends/cuda/budget.hpp"
#include "common/access.hpp"
#include "operators/operator.hpp"
#include "operators/script.hpp"

namespace rowflow::test {

inline detail::Graph graph_of(const Chain& chain, const ImageInfo& input) {
  return detail::lower(detail::Access::script(chain), input);
}

/// Those of the cuda back end.
inline std::vector<detail::Pass> passes_of(std::string_view chain, const ImageInfo& input) {
  return detail::partition(graph_of(Chain::parse(chain), input), detail::cuda::frame_budget());
}

} // namespace rowflow::test
