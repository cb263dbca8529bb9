#include "caps/frame_layout.hpp"

#include "caps/bayer.hpp"
#include "caps/chroma_site.hpp"
#include "caps/fields.hpp"
#include "caps/formats.hpp"
#include "caps/raw_rows.hpp"

#include <rowflow/error.hpp>

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace rowflow::gst {
namespace {

std::string describe(GstVideoFormat format, guint width, guint height) {
  return std::to_string(width) + "x" + std::to_string(height) + " " +
         gst_video_format_to_string(format);
}

bool packs_chroma(Format format) { return format == Format::yuy2 || format == Format::uyvy; }

void check_agreement(const GstVideoMeta& meta, const FrameFormat& format) {
  // A decoder's meta may include borders to the right of the picture and below it.
  const GstVideoInfo& video = format.video;
  if (meta.format != GST_VIDEO_INFO_FORMAT(&video) ||
      meta.n_planes != GST_VIDEO_INFO_N_PLANES(&video) ||
      meta.width < static_cast<guint>(video.width) ||
      meta.height < static_cast<guint>(format.image.height)) {
    format.refuse("its GstVideoMeta describes " + describe(meta.format, meta.width, meta.height) +
                  " in " + std::to_string(meta.n_planes) + " planes");
  }
}

/// Null if the buffer has none that tells where its rows lie.
const GstVideoMeta* layout_meta(GstBuffer* buffer, const FrameFormat& format) {
  const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer);
  if (meta != nullptr && format.media == Media::video) {
    check_agreement(*meta, format);
    return meta;
  }
  // Bayer has no GstVideoFormat to agree with. v4l2src calls it encoded, with no planes.
  return meta != nullptr && meta->n_planes == 1 ? meta : nullptr;
}

gint stride_without_meta(const FrameFormat& format, int plane, gsize buffer_size) {
  const ImageInfo& image = format.image;
  if (!format.is_raw()) {
    return format.video.stride[plane];
  }
  if (image.packing != Packing::none && raw_rows::is_packed_otherwise(buffer_size, image)) {
    format.refuse("its " + std::to_string(buffer_size) + " bytes are not " +
                  std::to_string(image.height) + " rows of " + std::to_string(row_bytes(image)) +
                  raw_rows::advice_on_packing(buffer_size, image));
  }
  return static_cast<gint>(std::min<gsize>(raw_rows::stride_in(buffer_size, image), G_MAXINT));
}

void set_stride(GstVideoInfo& video, gsize stride, int rows) {
  video.stride[0] = static_cast<gint>(stride);
  video.size = stride * rows;
}

} // namespace

FrameFormat::FrameFormat(const GstCaps* caps)
    : media(bayer::is_in(caps) ? Media::bayer : Media::video),
      video(video_info(media == Media::bayer ? bayer::as_gray(caps).get() : caps)),
      image(image_info(video)), kind(kind_of(caps)) {
  image.format = held_as(kind, image.format);
  image.siting = chroma_site::read(gst_caps_get_structure(caps, 0), image);
  image.fields = fields::order_in(video);
  image.height = GST_VIDEO_INFO_FIELD_HEIGHT(&video);
  if (media == Media::bayer) {
    bayer::read_mosaic(caps, image);
    set_stride(video, raw_rows::usual_stride(image), image.height);
  }
}

FrameFormat::FrameFormat(const GstCaps* caps, const Chain& chain) : FrameFormat(caps) {
  image = chain.input_info(image);
  if (image.packing != Packing::none) {
    set_stride(video, raw_rows::usual_stride(image), image.height);
  }
}

FrameFormat::FrameFormat(const TensorInfo& tensor)
    : media(Media::tensor), image(tensor_view(tensor, nullptr, Memory::host).info),
      kind(MemoryKind::system) {
  gst_video_info_init(&video);
  set_stride(video, row_bytes(image), image.height);
}

void FrameFormat::refuse(const std::string& reason) const {
  const std::string held =
      media == Media::tensor ? "tensor"
                             : describe(GST_VIDEO_INFO_FORMAT(&video), video.width, video.height) +
                                   (media == Media::bayer ? " Bayer frame" : " frame");
  const std::string packed =
      image.packing != Packing::none ? ", packed as " + std::string(to_string(image.packing)) : "";
  throw Error(ErrorCode::invalid_argument,
              "a buffer does not hold the " + held + " of its caps" + packed + ": " + reason);
}

FrameLayout::FrameLayout(GstBuffer* buffer, const FrameFormat& format) : whole(format.image) {
  const GstVideoMeta* meta = layout_meta(buffer, format);
  if (meta != nullptr && defining_crop(buffer, format.video) != nullptr) {
    whole.width = static_cast<int>(std::min<guint>(meta->width, kMaxSide));
    whole.height = static_cast<int>(std::min<guint>(meta->height, kMaxSide));
  }

  const gsize buffer_size = gst_buffer_get_size(buffer);
  for (int index = 0; index < plane_count(whole.format); ++index) {
    const gsize offset = meta != nullptr ? meta->offset[index] : format.video.offset[index];
    const gint stride =
        meta != nullptr ? meta->stride[index] : stride_without_meta(format, index, buffer_size);
    const gsize row = row_bytes(whole, index);
    const auto refuse_stride = [&](const std::string& reason) {
      format.refuse("plane " + std::to_string(index) + " has a stride of " +
                    std::to_string(stride) + reason);
    };
    Plane& plane = planes.at(index);
    plane.pitch = std::abs(gint64{stride});
    plane.is_bottom_up = stride < 0;
    if (plane.pitch < row) {
      refuse_stride(" for rows of " + std::to_string(row) + " bytes" +
                    raw_rows::advice_on_packing(plane.pitch * whole.height, whole));
    }
    const gsize to_last_row = plane.pitch * (plane_height(whole, index) - 1);
    if (plane.is_bottom_up && offset < to_last_row) {
      refuse_stride(" from offset " + std::to_string(offset) +
                    ", which leads out of the buffer. The offset must be that of the top row.");
    }
    const gsize start = plane.is_bottom_up ? offset - to_last_row : offset;
    const gsize extent = to_last_row + row;
    if (start > buffer_size || extent > buffer_size - start ||
        !gst_buffer_find_memory(buffer, start, extent, &plane.first_block, &plane.blocks,
                                &plane.skip)) {
      format.refuse("it is too small, at " + std::to_string(buffer_size) + " bytes, for the " +
                    std::to_string(extent) + " bytes of plane " + std::to_string(index) +
                    " at offset " + std::to_string(start) +
                    raw_rows::advice_on_packing(buffer_size, whole));
    }
  }
}

bool FrameLayout::is_bottom_up() const {
  return std::any_of(planes.begin(), planes.end(),
                     [](const Plane& plane) { return plane.is_bottom_up; });
}

bool takes_any_crop(const FrameFormat& format) {
  return format.media == Media::video && format.kind == MemoryKind::system && !format.is_raw() &&
         !fields::are_single(format.video) && !packs_chroma(format.image.format);
}

ImageView picture_in(ImageView whole, GstBuffer* buffer, const FrameFormat& format) {
  const ImageInfo held = std::exchange(whole.info, format.image);
  const GstVideoCropMeta* crop = defining_crop(buffer, format.video);
  if (crop == nullptr || (crop->x == 0 && crop->y == 0)) {
    return whole;
  }
  const char* obstacle = crop->x > held.width - crop->width || crop->y > held.height - crop->height
                             ? "leaves the frame"
                         : whole.memory == Memory::array ? "is on a block-linear surface"
                         : packs_chroma(held.format) && crop->x % 2 != 0 ? "splits a pair of pixels"
                                                                         : nullptr;
  if (obstacle != nullptr) {
    format.refuse("its crop meta, at " + std::to_string(crop->x) + "," + std::to_string(crop->y) +
                  ", " + obstacle);
  }
  if (format.image.packing != Packing::none) {
    whole.info.width = held.width;
    whole.info.height = held.height;
    return region(whole, {static_cast<int>(crop->x), static_cast<int>(crop->y), format.image.width,
                          format.image.height});
  }
  // As videocrop has it, a corner between two samples of chroma takes the one that it lies on.
  const ImageInfo one{held.format, 1, 1};
  const ImageInfo through_corner{held.format, static_cast<int>(crop->x + 1),
                                 static_cast<int>(crop->y + 1)};
  for (int index = 0; index < plane_count(held.format); ++index) {
    BasicPlane<std::uint8_t>& plane = whole.planes.at(index);
    plane.data = plane.row(plane_height(through_corner, index) - 1) +
                 (row_bytes(through_corner, index) - row_bytes(one, index));
  }
  return whole;
}

const GstVideoCropMeta* defining_crop(GstBuffer* buffer, const GstVideoInfo& video) {
  const GstVideoCropMeta* crop = gst_buffer_get_video_crop_meta(buffer);
  return crop != nullptr && crop->width == static_cast<guint>(video.width) &&
                 crop->height == static_cast<guint>(video.height)
             ? crop
             : nullptr;
}

bool has_standard_layout(GstBuffer* buffer, const GstVideoInfo& video) {
  const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer);
  const guint planes = GST_VIDEO_INFO_N_PLANES(&video);
  return meta == nullptr || (std::equal(video.stride, video.stride + planes, meta->stride) &&
                             std::equal(video.offset, video.offset + planes, meta->offset));
}

} // namespace rowflow::gst
