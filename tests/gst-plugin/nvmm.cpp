#include "nvmm.hpp"

namespace rowflow::test {

bool has_nvmm(const GstCaps* caps, guint index) {
  return gst_caps_features_contains(gst_caps_get_features(caps, index), "memory:NVMM") != FALSE;
}

std::string nvmm_caps(const ImageInfo& info) {
  std::string text = caps_text(info);
  return text.insert(text.find(','), "(memory:NVMM)");
}

Ref<GstBuffer> camera_buffer(const ImageInfo& info, bool is_block_linear) {
  return camera_buffer(stand_in::SurfaceShape{color_format_of(info.format), info.width, info.height,
                                              is_block_linear});
}

Ref<GstBuffer> camera_buffer(const stand_in::SurfaceShape& shape) {
  void* surface = stand_in::make_surface(shape);
  const gsize size = stand_in::struct_size();
  const Ref<GstBufferPool> pool(gst_buffer_pool_new());
  GstStructure* config = gst_buffer_pool_get_config(pool.get());
  gst_buffer_pool_config_set_params(config, nullptr, 0, 0, 0);
  gst_buffer_pool_set_config(pool.get(), config);
  gst_buffer_pool_set_active(pool.get(), TRUE);
  GstBuffer* buffer = nullptr;
  gst_buffer_pool_acquire_buffer(pool.get(), &buffer, nullptr);
  gst_buffer_pool_set_active(pool.get(), FALSE);
  gst_buffer_replace_all_memory(buffer,
                                gst_memory_new_wrapped(GST_MEMORY_FLAG_NO_SHARE, surface, size, 0,
                                                       size, surface, stand_in::destroy_surface));
  return Ref<GstBuffer>(buffer);
}

Ref<GstBuffer> capture(const Ref<GstBuffer>& buffer, const Picture& picture) {
  for (int plane = 0; plane < plane_count(picture.info.format); ++plane) {
    stand_in::write_plane(surface_in(buffer.get()), plane, picture.planes[plane].data());
  }
  return Ref<GstBuffer>(gst_buffer_ref(buffer.get()));
}

void* surface_in(GstBuffer* buffer) {
  GstMapInfo map;
  REQUIRE(gst_buffer_map(buffer, &map, GST_MAP_READ));
  gst_buffer_unmap(buffer, &map);
  REQUIRE(map.size == stand_in::struct_size());
  return map.data;
}

Picture read_output(const Harness& harness, const Ref<GstBuffer>& output) {
  const Ref<GstCaps> caps = harness.output_caps();
  if (!has_nvmm(caps.get())) {
    return harness.read(output);
  }
  GstVideoInfo video;
  REQUIRE(gst_video_info_from_caps(&video, caps.get()));
  Picture picture{{parse_format(video.finfo->name), video.width, video.height}, {}};
  void* surface = surface_in(output.get());
  for (int plane = 0; plane < stand_in::plane_count(surface); ++plane) {
    picture.planes.push_back(stand_in::read_plane(surface, plane));
  }
  return picture;
}

} // namespace rowflow::test
