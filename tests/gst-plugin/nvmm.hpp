#pragma once

// NVMM buffers as NVIDIA's elements make and read them, on the stand-in library.

#include "rig.hpp"
#include "stand_ins/jetson.hpp"

namespace rowflow::test {

inline constexpr const char* kAnyNvmm = "video/x-raw(memory:NVMM)";

bool has_nvmm(const GstCaps* caps, guint index = 0);
std::string nvmm_caps(const ImageInfo& info);

/// It belongs to a pool. Its memory is the struct alone, cannot be shared, and destroys the surface
/// as it goes.
Ref<GstBuffer> camera_buffer(const ImageInfo& info, bool is_block_linear = false);
Ref<GstBuffer> camera_buffer(const stand_in::SurfaceShape& shape);

/// Puts a picture in the buffer's surface, and returns another reference to the buffer.
Ref<GstBuffer> capture(const Ref<GstBuffer>& buffer, const Picture& picture);

void* surface_in(GstBuffer* buffer);
/// What came out of a harness, in NVMM or in system memory.
Picture read_output(const Harness& harness, const Ref<GstBuffer>& output);

} // namespace rowflow::test
