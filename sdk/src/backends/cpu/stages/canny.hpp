#pragma once

#include "backends/cpu/rows/plane.hpp"
#include "graph/kinds.hpp"

// `canny`, by way of the same bitmap as on the GPU.

namespace rowflow::detail::cpu {

/// Asking for a row writes that row of the bitmap, and gives nothing.
Plane marked_peaks(Context& context, const Plane& input, SuppressNonMaxima levels, u8* bitmap);

/// Makes an edge of every candidate that is joined to one.
class Linker {
public:
  Linker(const ImageInfo& frame, u8* bitmap);

  void link();

private:
  /// Floods one word, and lists those around it that its new edges touch.
  void flood(int index);

  kernels::EdgeMap map_;
  kernels::EdgeWord* words_;
  std::vector<int> list_;
  std::vector<bool> is_listed_; ///< So that the list never outgrows the map.
};

Plane drawn_edges(Context& context, const ImageInfo& frame, u8* bitmap);

} // namespace rowflow::detail::cpu
