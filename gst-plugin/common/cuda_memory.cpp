#include "common/cuda_memory.hpp"

#include <rowflow/error.hpp>

#define GST_USE_UNSTABLE_API
#include <gst/cuda/gstcudabufferpool.h>
#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudautils.h>

#include <string>

namespace rowflow::gst::cuda_memory {
namespace {

GstCudaContext** as_cuda(GstObject*& context) {
  return reinterpret_cast<GstCudaContext**>(&context);
}

} // namespace

bool is_built() { return true; }

Owned<GstObject> ContextSlot::ensure(GstElement* element, int gpu_index) {
  // Unlocked, because this calls `offer`, and asks neighbours who may be asking us.
  if (!gst_cuda_load_library() ||
      !gst_cuda_ensure_element_context(element, gpu_index, as_cuda(context_))) {
    throw Error(ErrorCode::unavailable,
                "GStreamer cannot make a CUDA context on GPU " + std::to_string(gpu_index));
  }
  gst_cuda_memory_init_once();
  const std::lock_guard lock(mutex_);
  return Owned<GstObject>(static_cast<GstObject*>(gst_object_ref(context_)));
}

void ContextSlot::offer(GstElement* element, GstContext* context, int gpu_index) {
  const std::lock_guard lock(mutex_);
  gst_cuda_handle_set_context(element, context, gpu_index, as_cuda(context_));
}

bool ContextSlot::answer(GstElement* element, GstQuery* query) {
  const std::lock_guard lock(mutex_);
  return GST_QUERY_TYPE(query) == GST_QUERY_CONTEXT &&
         gst_cuda_handle_context_query(element, query, *as_cuda(context_));
}

void ContextSlot::clear() {
  const std::lock_guard lock(mutex_);
  gst_clear_object(&context_);
}

void* handle(GstObject* context) { return gst_cuda_context_get_handle(*as_cuda(context)); }

Owned<GstBufferPool> make_pool(GstObject* context) {
  return Owned<GstBufferPool>(gst_cuda_buffer_pool_new(*as_cuda(context)));
}

int prepare_device_map(GstMemory* memory, GstObject* context) {
  if (context == nullptr || !gst_is_cuda_memory(memory) ||
      gst_cuda_context_get_handle(GST_CUDA_MEMORY_CAST(memory)->context) != handle(context)) {
    return 0;
  }
#if GST_CHECK_VERSION(1, 24, 0)
  // Before 1.24, every element waited for its own work.
  gst_cuda_memory_sync(GST_CUDA_MEMORY_CAST(memory));
#endif
  return GST_MAP_CUDA;
}

} // namespace rowflow::gst::cuda_memory
