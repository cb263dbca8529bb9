#pragma once

// Where a frame lies in a buffer whose bytes are its pixels, as those of NVMM are not.

#include "caps/memory_kind.hpp"

#include <rowflow/chain.hpp>
#include <rowflow/image.hpp>
#include <rowflow/tensor.hpp>

#include <gst/video/video.h>

#include <array>
#include <string>

namespace rowflow::gst {

enum class Media { video, bayer, tensor };

/// What fixed caps say of their frames.
struct FrameFormat {
  /// Throws unless `caps` are fixed raw video or Bayer.
  explicit FrameFormat(const GstCaps* caps);
  /// The same as the chain reads them, which may be packed.
  FrameFormat(const GstCaps* caps, const Chain& chain);
  /// A tensor's caps do not tell its layout.
  explicit FrameFormat(const TensorInfo& tensor);

  /// Throws, saying that a buffer does not hold such a frame.
  [[noreturn]] void refuse(const std::string& reason) const;

  /// Whether only a buffer's size or its meta tells its stride, as for Bayer and packed samples.
  [[nodiscard]] bool is_raw() const {
    return media == Media::bayer || image.packing != Packing::none;
  }

  Media media;
  GstVideoInfo video{}; ///< Gray for Bayer. For a tensor, only a stride and a size.
  ImageInfo image;      ///< What a buffer holds, which may be a single field.
  MemoryKind kind;
};

struct FrameLayout {
  /// Unlike `gst_video_frame_map`, it checks that every row lies inside the buffer.
  FrameLayout(GstBuffer* buffer, const FrameFormat& format);

  struct Plane {
    guint first_block = 0;
    guint blocks = 0;
    gsize skip = 0; ///< Bytes before it in its first block.
    gsize pitch = 0;
    bool is_bottom_up = false; ///< Its last row comes first, as a negative stride says.
  };

  [[nodiscard]] bool is_bottom_up() const;

  ImageInfo whole; ///< Larger than the caps say if the buffer has a crop meta.
  std::array<Plane, kMaxPlanes> planes{};
};

/// The buffer's crop meta, if that is how it comes to the size of its caps. One of another size is
/// only a hint for a sink.
const GstVideoCropMeta* defining_crop(GstBuffer* buffer, const GstVideoInfo& video);

/// Whether a crop meta of any origin can be carried out on such frames. In packed 4:2:2, a view
/// cannot start on an odd column.
bool takes_any_crop(const FrameFormat& format);

/// Narrows a view of all that a buffer holds to the picture of its caps.
ImageView picture_in(ImageView whole, GstBuffer* buffer, const FrameFormat& format);

/// Whether a reader that ignores GstVideoMeta finds the buffer's pixels where it expects them.
bool has_standard_layout(GstBuffer* buffer, const GstVideoInfo& video);

} // namespace rowflow::gst
