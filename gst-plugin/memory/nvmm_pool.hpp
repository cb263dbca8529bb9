#pragma once

#include "common/handles.hpp"

namespace rowflow::gst {

/// A pool of buffers whose bytes are an NvBufSurface, as NVIDIA's elements expect. It is not yet
/// configured.
Owned<GstBufferPool> make_nvmm_pool(int gpu_index);
bool is_nvmm_pool(GstBufferPool* pool);

} // namespace rowflow::gst
