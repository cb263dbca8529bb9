#pragma once

// A video buffer pool that keeps to one allocator, whoever configures it.

#include "common/handles.hpp"

namespace rowflow::gst {

enum class Rows {
  standard, ///< As the caps imply, unless the pool's user asks for an alignment.
  padded,   ///< Aligned for the fastest kernels, if the pool's user turns GstVideoMeta on.
};

/// The pool is not yet configured.
Owned<GstBufferPool> make_video_pool(GstAllocator* allocator, Rows rows);

} // namespace rowflow::gst
