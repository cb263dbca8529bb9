#pragma once

#include "stream/plan.hpp"

namespace rowflow::gst {

/// The element's side of allocation: the pool that it offers upstream, the one that its output
/// comes from, and which metas each neighbour reads. Only the streaming thread calls.
class Pools {
public:
  Pools(GstPad* source, SharedDevice device);

  bool propose(const Plan& plan, GstQuery* query);
  /// For an input that the element reads itself, and of which it keeps `held` buffers at a time.
  bool propose(const FrameFormat& input, const OpenDevice& device, guint held, GstQuery* query);
  /// A pool of NVMM has `spare_surfaces` more than downstream says that it holds.
  bool decide(const Plan& plan, GstQuery* query, int spare_surfaces);

  /// Whether `input` relies on a meta that we invited and downstream ignores. If the chain changes
  /// to one that passes through, such frames are still on their way.
  [[nodiscard]] bool must_repack(const Plan& plan, GstBuffer* input) const;

private:
  bool propose_pool(const FrameFormat& input, const OpenDevice& device, guint held,
                    GstQuery* query);

  GstPad* source_;
  Owned<GstAllocator> allocator_;
  bool only_we_read_video_meta_ = false;
  bool only_we_read_crop_meta_ = false;
};

} // namespace rowflow::gst
