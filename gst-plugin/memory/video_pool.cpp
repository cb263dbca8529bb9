#include "memory/video_pool.hpp"

#include <gst/video/video.h>

namespace rowflow::gst {
namespace {

constexpr guint kFastestRowAlignment = 32;

struct VideoPool {
  GstVideoBufferPool base;
  GstAllocator* allocator;
  Rows rows;
};

gpointer video_pool_parent() { return g_type_class_peek(GST_TYPE_VIDEO_BUFFER_POOL); }

void impose_allocator(GstStructure* config, GstAllocator* allocator) {
  GstAllocationParams params;
  gst_allocation_params_init(&params);
  gst_buffer_pool_config_get_allocator(config, nullptr, &params);
  gst_buffer_pool_config_set_allocator(config, allocator, &params);
}

/// Adds to any alignment that the pool's user asked for, such as a decoder's borders.
void pad_rows(GstStructure* config) {
  GstVideoAlignment alignment;
  gst_video_alignment_reset(&alignment);
  if (gst_buffer_pool_config_has_option(config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT)) {
    gst_buffer_pool_config_get_video_alignment(config, &alignment);
  }
  for (guint& mask : alignment.stride_align) {
    mask |= kFastestRowAlignment - 1;
  }
  gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT);
  gst_buffer_pool_config_set_video_alignment(config, &alignment);

  // GstVideoBufferPool would raise this too, but with a warning in the log.
  GstAllocator* allocator = nullptr;
  GstAllocationParams params;
  gst_buffer_pool_config_get_allocator(config, &allocator, &params);
  params.align |= kFastestRowAlignment - 1;
  gst_buffer_pool_config_set_allocator(config, allocator, &params);
}

gboolean configure_video_pool(GstBufferPool* base, GstStructure* config) {
  const auto* pool = reinterpret_cast<const VideoPool*>(base);
  impose_allocator(config, pool->allocator);
  if (pool->rows == Rows::padded &&
      gst_buffer_pool_config_has_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META)) {
    pad_rows(config);
  }
  return static_cast<GstBufferPoolClass*>(video_pool_parent())->set_config(base, config);
}

void finalize_video_pool(GObject* object) {
  gst_object_unref(reinterpret_cast<VideoPool*>(object)->allocator);
  static_cast<GObjectClass*>(video_pool_parent())->finalize(object);
}

void init_video_pool_class(gpointer type_class, gpointer /*data*/) {
  static_cast<GObjectClass*>(type_class)->finalize = finalize_video_pool;
  static_cast<GstBufferPoolClass*>(type_class)->set_config = configure_video_pool;
}

GType video_pool_type() {
  static const GType type = g_type_register_static_simple(
      GST_TYPE_VIDEO_BUFFER_POOL, "GstRowflowPool", sizeof(GstVideoBufferPoolClass),
      init_video_pool_class, sizeof(VideoPool), nullptr, GTypeFlags{});
  return type;
}

} // namespace

Owned<GstBufferPool> make_video_pool(GstAllocator* allocator, Rows rows) {
  auto* pool =
      static_cast<VideoPool*>(gst_object_ref_sink(g_object_new(video_pool_type(), nullptr)));
  pool->allocator = static_cast<GstAllocator*>(gst_object_ref(allocator));
  pool->rows = rows;
  return Owned<GstBufferPool>(&pool->base.bufferpool);
}

} // namespace rowflow::gst
