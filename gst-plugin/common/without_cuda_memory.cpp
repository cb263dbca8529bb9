// Stands in for cuda_memory.cpp where GStreamer has no CUDA library. No caps then name such memory.

#include "common/cuda_memory.hpp"

#include <rowflow/error.hpp>

namespace rowflow::gst::cuda_memory {

bool is_built() { return false; }

Owned<GstObject> ContextSlot::ensure(GstElement* /*element*/, int /*gpu_index*/) {
  throw Error(ErrorCode::unavailable, "this build of the element has no CUDAMemory");
}

void ContextSlot::offer(GstElement* /*element*/, GstContext* /*context*/, int /*gpu_index*/) {}
bool ContextSlot::answer(GstElement* /*element*/, GstQuery* /*query*/) { return false; }
void ContextSlot::clear() {}

void* handle(GstObject* /*context*/) { return nullptr; }
Owned<GstBufferPool> make_pool(GstObject* /*context*/) { return nullptr; }
int prepare_device_map(GstMemory* /*memory*/, GstObject* /*context*/) { return 0; }

} // namespace rowflow::gst::cuda_memory
