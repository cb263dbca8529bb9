#include "pools.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

namespace stand_in {
namespace {

constexpr guint kPoolBuffers = 4;

struct Pool {
  struct Slot {
    void* surface;
    Owned<GstMemory> memory;

    [[nodiscard]] bool is_free() const { return GST_MINI_OBJECT_REFCOUNT_VALUE(memory.get()) == 1; }
  };

  SurfaceShape shape;
  std::vector<Slot> slots; ///< A decoder's memory outlives a buffer that comes back changed.
};

GstMemory* wrap_struct(void* surface, GstMemoryFlags flags, GDestroyNotify notify) {
  return gst_memory_new_wrapped(flags, surface, struct_size(), 0, struct_size(), surface, notify);
}

GstFlowReturn allocate_owning(GstBufferPool* pool, GstBuffer** buffer,
                              GstBufferPoolAcquireParams* /*params*/) {
  *buffer = gst_buffer_new();
  gst_buffer_append_memory(*buffer, wrap_struct(make_surface(state_of<Pool>(pool).shape),
                                                GST_MEMORY_FLAG_NO_SHARE, destroy_surface));
  return GST_FLOW_OK;
}

GstFlowReturn allocate_borrowing(GstBufferPool* pool, GstBuffer** buffer,
                                 GstBufferPoolAcquireParams* /*params*/) {
  auto& [shape, slots] = state_of<Pool>(pool);
  auto slot =
      std::find_if(slots.begin(), slots.end(), [](const Pool::Slot& s) { return s.is_free(); });
  if (slot == slots.end()) {
    void* surface = make_surface(shape);
    slot = slots.insert(
        slot, {surface, Owned<GstMemory>(wrap_struct(surface, GstMemoryFlags{}, nullptr))});
  }
  *buffer = gst_buffer_new();
  gst_buffer_append_memory(*buffer, gst_memory_ref(slot->memory.get()));
  return GST_FLOW_OK;
}

/// NVIDIA's decoder frees the bytes of a GstMemory, and so leaks its qdata. Keeping it until the
/// program ends is as silent, and leaves the leak checks to find Rowflow's own leaks.
void abandon(Owned<GstMemory> memory) {
  static std::mutex mutex;
  static std::vector<Owned<GstMemory>> abandoned;
  const std::lock_guard lock(mutex);
  abandoned.push_back(std::move(memory));
}

gboolean stop_decoder_pool(GstBufferPool* pool) {
  const gboolean stopped =
      GST_BUFFER_POOL_CLASS(g_type_class_peek(GST_TYPE_BUFFER_POOL))->stop(pool);
  for (Pool::Slot& slot : std::exchange(state_of<Pool>(pool).slots, {})) {
    if (slot.is_free()) {
      abandon(std::move(slot.memory));
      destroy_surface(slot.surface);
    } else { // A copy of its buffer is still downstream.
      gst_mini_object_set_qdata(GST_MINI_OBJECT_CAST(slot.memory.get()),
                                g_quark_from_static_string("stand-in-surface"), slot.surface,
                                destroy_surface);
    }
  }
  return stopped;
}

} // namespace

GType surface_pool_type() {
  static const GType type =
      subclass(GST_TYPE_BUFFER_POOL, "StandInSurfacePool", [](gpointer pool_class, gpointer) {
        GST_BUFFER_POOL_CLASS(pool_class)->alloc_buffer = allocate_owning;
      });
  return type;
}

GType decoder_pool_type() {
  static const GType type =
      subclass(GST_TYPE_BUFFER_POOL, "StandInDecoderPool", [](gpointer pool_class, gpointer) {
        GST_BUFFER_POOL_CLASS(pool_class)->alloc_buffer = allocate_borrowing;
        GST_BUFFER_POOL_CLASS(pool_class)->stop = stop_decoder_pool;
      });
  return type;
}

void insist_on_pool(GstQuery* query, GType pool_type, const SurfaceShape& shape) {
  const Owned<GstBufferPool> pool(
      GST_BUFFER_POOL(gst_object_ref_sink(g_object_new(pool_type, nullptr))));
  state_of<Pool>(pool.get()).shape = shape;
  GstStructure* config = gst_buffer_pool_get_config(pool.get());
  gst_buffer_pool_config_set_params(config, nullptr, struct_size(), kPoolBuffers, kPoolBuffers);
  gst_buffer_pool_set_config(pool.get(), config);
  while (gst_query_get_n_allocation_pools(query) > 0) {
    gst_query_remove_nth_allocation_pool(query, 0);
  }
  gst_query_add_allocation_pool(query, pool.get(), struct_size(), kPoolBuffers, kPoolBuffers);
}

} // namespace stand_in
