#pragma once

// A GstAllocator of `Memory::mapped` blocks, which both the CPU and the GPU use in place.

#include "common/shared_device.hpp"

namespace rowflow::gst {

inline constexpr const char* kMemoryType = "RowflowMapped";

Owned<GstAllocator> make_allocator(SharedDevice device);

/// Whether some element's allocator pinned it, which holds for every GPU and context.
bool is_pinned(GstMemory* memory);

} // namespace rowflow::gst
