#pragma once

#include "schedule/pass.hpp"

#include <optional>
#include <vector>

namespace rowflow::detail::cuda {

/// How rows get from node to node in a pass's kernel. A node's lag is the greatest of its inputs'
/// lags, each with the radius of its window. A shorter path waits in registers or is loaded later.
struct Wiring {
  explicit Wiring(const Pass& pass);

  /// A plane that the kernel reads besides its source.
  struct Plane {
    const Value* value;
    int channel;      ///< The first that is read: 1 and 2 are chroma, and 3 is alpha.
    std::size_t node; ///< The first that reads it.
    int lag = 0;
  };

  struct Edge {
    enum From { source, plane, node };

    From from = source;
    std::size_t number = 0; ///< Of the plane, or of the node that made or counted the image.
    int delay = 0;
    /// The first of the planes whose chroma joins the row, unless that is the trunk's own.
    std::optional<std::size_t> chroma{};
  };

  std::vector<Plane> planes;
  std::vector<std::vector<Edge>> edges; ///< For each node, those of its images in their order.
  Edge result;
  std::size_t source_node = 0; ///< The first that may read the source's rows.
  int delayed_rows = 0;        ///< Of one channel each.
  /// False if a node needs the chroma or alpha of an image that is made off the trunk.
  bool is_possible = true;
};

} // namespace rowflow::detail::cuda
