#pragma once

// All that the plugin needs of GStreamer's CUDA library, which came with 1.22. A build without it
// has without_cuda_memory.cpp instead, and offers no such caps. Contexts are `GstCudaContext`s.

#include "common/handles.hpp"

#include <mutex>

namespace rowflow::gst::cuda_memory {

bool is_built();

/// The context that an element shares with the rest of its pipeline. Any thread may call.
class ContextSlot {
public:
  /// Asks the neighbours and the application for one on this GPU, and else makes it. Throws if
  /// that fails.
  Owned<GstObject> ensure(GstElement* element, int gpu_index);
  /// For GstElement's `set_context`.
  void offer(GstElement* element, GstContext* context, int gpu_index);
  /// Returns whether `query` asked for the context, and there is one.
  bool answer(GstElement* element, GstQuery* query);
  void clear();

  ~ContextSlot() { clear(); }

private:
  std::mutex mutex_;
  GstObject* context_ = nullptr;
};

/// The `CUcontext`.
void* handle(GstObject* context);

/// Not yet configured.
Owned<GstBufferPool> make_pool(GstObject* context);

/// The flag that maps `memory` as a device pointer, once its producer's work is done. 0 unless it
/// is CUDA memory of `context`.
int prepare_device_map(GstMemory* memory, GstObject* context);

} // namespace rowflow::gst::cuda_memory
