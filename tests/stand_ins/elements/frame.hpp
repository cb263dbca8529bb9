#pragma once

// Pixels as NVIDIA's hardware sees them: by a surface's enum, whatever caps say. GStreamer converts
// them, so that nothing here depends on Rowflow's own idea of colour.

#include "element.hpp"

#include <gst/video/video.h>

namespace stand_in {

/// A picture in system memory, with GStreamer's default strides.
struct Frame {
  GstVideoInfo info;
  Owned<GstBuffer> pixels;
};

/// The NvBufSurfaceColorFormat with no suffix, which means BT.601 and limited range.
int plain_color_format(GstVideoFormat format);
GstVideoInfo video_info_of(int color_format, int width, int height);

/// The NvBufSurface that an NVMM buffer maps to, or null if it is too small for one.
void* surface_of(GstBuffer* buffer);

/// The top left of the surface's first frame.
Frame read_surface(void* surface, int width, int height);
/// The frame has the surface's format and size.
void write_surface(const Frame& frame, void* surface);

Frame convert(const Frame& frame, const GstVideoInfo& info);
/// A frame of one colour, given as 0xRRGGBB. Its format is planar or semi-planar 8-bit YUV.
Frame paint(const GstVideoInfo& info, int rgb);

} // namespace stand_in
