#pragma once

#include "graph/graph.hpp"

// What a pass's windows take of the GPU.

namespace rowflow::detail {

/// Whether a window lives in a tile of shared memory, and not in registers.
bool needs_tile(const SampleOperation& window);

bool has_tiles(const Pass& pass);

/// How far, in pixels, an output pixel's inputs reach.
struct Reach {
  int x = 0;
  int y = 0;
};

Reach reach_of(const Pass& pass);

/// Rows of one channel that a pass keeps in registers between one input row and the next.
int register_rows(const Pass& pass);

/// Whether registers, shared memory and halos allow all of a pass's windows in one kernel.
bool windows_fit(const Pass& pass);

} // namespace rowflow::detail
