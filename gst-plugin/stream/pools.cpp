#include "stream/pools.hpp"

#include "memory/allocator.hpp"
#include "memory/nvmm_pool.hpp"
#include "memory/video_pool.hpp"

#include <optional>

namespace rowflow::gst {
namespace {

/// v4l2src asks its driver for only two more, and a camera with no buffer to fill drops the frame.
constexpr guint kSpareInputBuffers = 2;

/// What downstream has already answered about alignment and the buffers that it holds is kept.
struct Request {
  GstCaps* caps = nullptr;
  gboolean needs_pool = FALSE;
  gsize size = 0;
  GstAllocationParams params{};
  guint min_buffers = 0;
  guint max_buffers = 0; ///< 0 for no limit.
};

/// Whether GStreamer lays such frames out by their caps. It would make a packed one too large.
bool has_video_layout(const FrameFormat& format) {
  return format.media == Media::video && !format.is_raw();
}

std::optional<Request> read_request(GstQuery* query, const FrameFormat& planned) {
  Request request;
  gst_query_parse_allocation(query, &request.caps, &request.needs_pool);
  GstVideoInfo video = planned.video;
  if (request.caps == nullptr ||
      (has_video_layout(planned) && !gst_video_info_from_caps(&video, request.caps))) {
    return std::nullopt;
  }
  request.size = video.size;
  if (gst_query_get_n_allocation_params(query) > 0) {
    gst_query_parse_nth_allocation_param(query, 0, nullptr, &request.params);
  }
  if (gst_query_get_n_allocation_pools(query) > 0) {
    gst_query_parse_nth_allocation_pool(query, 0, nullptr, nullptr, &request.min_buffers, nullptr);
  }
  return request;
}

bool has_video_meta(GstQuery* query) {
  return gst_query_find_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
}

bool has_crop_meta(GstQuery* query) {
  return gst_query_find_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, nullptr);
}

/// For what GstVideoBufferPool cannot lay out.
Owned<GstBufferPool> make_plain_pool() { return Owned<GstBufferPool>(gst_buffer_pool_new()); }

/// Returns the size of a buffer, which is the pool's to decide.
std::optional<guint> configure(GstBufferPool* pool, const Request& request, GstAllocator* allocator,
                               bool video_meta) {
  GstStructure* config = gst_buffer_pool_get_config(pool);
  gst_buffer_pool_config_set_params(config, request.caps, request.size, request.min_buffers,
                                    request.max_buffers);
  gst_buffer_pool_config_set_allocator(config, allocator, &request.params);
  if (video_meta) {
    gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  }
  if (!gst_buffer_pool_set_config(pool, config)) {
    return std::nullopt;
  }
  guint size = 0;
  const Owned<GstStructure> settled(gst_buffer_pool_get_config(pool));
  gst_buffer_pool_config_get_params(settled.get(), nullptr, &size, nullptr, nullptr);
  return size;
}

/// Elements take the first allocator and the first pool of an answer. Either may be null.
bool put_first(GstQuery* query, const Request& request, GstAllocator* allocator,
               const Owned<GstBufferPool>& pool, bool video_meta) {
  const std::optional<guint> size =
      pool ? configure(pool.get(), request, allocator, video_meta) : request.size;
  if (!size) {
    return false;
  }
  if (gst_query_get_n_allocation_params(query) > 0) {
    gst_query_set_nth_allocation_param(query, 0, allocator, &request.params);
  } else {
    gst_query_add_allocation_param(query, allocator, &request.params);
  }
  if (gst_query_get_n_allocation_pools(query) > 0) {
    gst_query_set_nth_allocation_pool(query, 0, pool.get(), *size, request.min_buffers,
                                      request.max_buffers);
  } else {
    gst_query_add_allocation_pool(query, pool.get(), *size, request.min_buffers,
                                  request.max_buffers);
  }
  return true;
}

} // namespace

Pools::Pools(GstPad* source, SharedDevice device)
    : source_(source), allocator_(make_allocator(std::move(device))) {}

bool Pools::propose(const Plan& plan, GstQuery* query) {
  if (!plan.passes_through()) {
    return propose(plan.input(), *plan.device(), 0, query);
  }
  // Downstream gets these very buffers, so it decides which metas they may rely on.
  gst_pad_peer_query(source_, query);
  guint index = 0;
  while (!takes_any_crop(plan.input()) &&
         gst_query_find_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, &index)) {
    gst_query_remove_nth_allocation_meta(query, index);
  }
  only_we_read_video_meta_ = only_we_read_video_meta_ && !has_video_meta(query);
  only_we_read_crop_meta_ = only_we_read_crop_meta_ && !has_crop_meta(query);
  return propose_pool(plan.input(), *plan.device(), 0, query);
}

bool Pools::propose(const FrameFormat& input, const OpenDevice& device, guint held,
                    GstQuery* query) {
  if (input.kind != MemoryKind::nvmm && has_video_layout(input)) {
    gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
    if (takes_any_crop(input)) {
      gst_query_add_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, nullptr);
    }
  }
  return propose_pool(input, device, held, query);
}

bool Pools::propose_pool(const FrameFormat& input, const OpenDevice& device, guint held,
                         GstQuery* query) {
  const MemoryKind kind = input.kind;
  if (kind == MemoryKind::nvmm) {
    return true; // NVIDIA's elements bring their own pools.
  }

  std::optional<Request> request = read_request(query, input);
  if (!request) {
    return false;
  }
  request->min_buffers += held;
  Owned<GstBufferPool> pool;
  if (kind == MemoryKind::cuda) {
    if (request->needs_pool) {
      pool = cuda_memory::make_pool(device.cuda_context.get());
    }
    return put_first(query, *request, nullptr, pool, true);
  }
  if (request->needs_pool) {
    // With padded rows, `v4l2src io-mode=userptr` hands its driver too short a buffer.
    pool = has_video_layout(input) ? make_video_pool(allocator_.get(), Rows::standard)
                                   : make_plain_pool();
  }
  request->min_buffers += kSpareInputBuffers;
  // Turning GstVideoMeta on is left to upstream: that is how it says that it follows strides.
  return put_first(query, *request, allocator_.get(), pool, false);
}

bool Pools::decide(const Plan& plan, GstQuery* query, int spare_surfaces) {
  only_we_read_video_meta_ = !has_video_meta(query);
  only_we_read_crop_meta_ = !has_crop_meta(query);
  std::optional<Request> request = read_request(query, plan.output());
  if (!request) {
    return false;
  }
  const OpenDevice& device = *plan.device();
  if (plan.output().kind == MemoryKind::cuda) {
    return put_first(query, *request, nullptr, cuda_memory::make_pool(device.cuda_context.get()),
                     true);
  }
  if (plan.output().kind == MemoryKind::nvmm) {
    request->max_buffers = request->min_buffers + plan.lag() + spare_surfaces;
    return put_first(query, *request, nullptr, make_nvmm_pool(device.gpu_index), false);
  }
  if (plan.output().media == Media::tensor) {
    return put_first(query, *request, allocator_.get(), make_plain_pool(), false);
  }
  // A strip may wait while downstream changes to an element that ignores GstVideoMeta.
  const Rows rows = plan.joins_strips() ? Rows::standard : Rows::padded;
  return put_first(query, *request, allocator_.get(), make_video_pool(allocator_.get(), rows),
                   has_video_meta(query));
}

bool Pools::must_repack(const Plan& plan, GstBuffer* input) const {
  const GstVideoInfo& video = plan.input().video;
  return plan.input().kind == MemoryKind::system &&
         ((only_we_read_video_meta_ && !has_standard_layout(input, video)) ||
          (only_we_read_crop_meta_ && defining_crop(input, video) != nullptr));
}

} // namespace rowflow::gst
