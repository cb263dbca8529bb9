#pragma once

#include "backends/cpu/rows/plane.hpp"
#include "graph/graph.hpp"

// `canny`, by way of the same map as on the GPU.

namespace rowflow::detail::cpu {

/// Asking for a row writes that row of the map, and gives nothing. `step` is a `RidgeOperation`'s.
Plane mapped_ridges(Context& context, const Plane& input, const Step& step);

/// Makes an edge of every candidate that is joined to one.
class Linker {
public:
  explicit Linker(const Step& step);

  void link(u8* workspace);

private:
  /// Floods one word, and lists those around it that its new edges touch.
  void flood(kernels::EdgeWord* words, int index);

  kernels::EdgeMap map_;
  std::size_t offset_;
  std::vector<int> list_;
  std::vector<bool> is_listed_; ///< So that the list never outgrows the map.
};

/// `step` is an `EdgeOperation`'s.
Plane drawn_edges(Context& context, const Step& step);

} // namespace rowflow::detail::cpu
