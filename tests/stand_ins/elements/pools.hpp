#pragma once

// Pools of four buffers, each of whose memory is an NvBufSurface's struct.

#include "element.hpp"
#include "stand_ins/board.hpp"

namespace stand_in {

/// The camera's and the converter's. A memory cannot be shared, and destroys its surface as it
/// goes.
GType surface_pool_type();

/// The decoder's. As it stops it frees its buffers, and then destroys the surfaces with no notice
/// to whoever has put qdata on their memory.
GType decoder_pool_type();

/// Answers an allocation query with a new pool, whatever downstream has proposed.
void insist_on_pool(GstQuery* query, GType pool_type, const SurfaceShape& shape);

} // namespace stand_in
