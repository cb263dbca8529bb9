#pragma once

// Translates between GStreamer's description of a frame and the SDK's.

#include <rowflow/format.hpp>

#include <gst/video/video.h>

#include <string>
#include <vector>

namespace rowflow::gst {

inline constexpr const char* kRawVideo = "video/x-raw";
/// Unless caps say otherwise, GStreamer takes YUV of more rows than this for BT.709 with MPEG-2's
/// chroma.
inline constexpr int kMostStandardDefinitionRows = 576;

/// The formats that have caps in the running GStreamer, most preferred first.
const std::vector<Format>& formats_with_caps();

/// `GST_VIDEO_FORMAT_UNKNOWN` for a format that has no caps.
GstVideoFormat video_format(Format format);

inline const GstVideoFormatInfo* format_info(Format format) {
  return gst_video_format_get_info(video_format(format));
}

/// The format's name in caps. It must have one.
const char* caps_name(Format format);

inline bool has_caps(Format format) { return video_format(format) != GST_VIDEO_FORMAT_UNKNOWN; }
inline bool is_gray(Format format) {
  return format == Format::gray8 || format == Format::gray16 || format == Format::grayf32;
}

/// Whether the structure has a `format`, and that is this one or a list with it.
bool allows_format(const GstStructure* structure, const char* name);
bool allows_format(const GstStructure* structure, Format format);
/// The value of a field that is a string, or the strings of one that is a list.
std::vector<std::string> strings_in(const GstStructure* structure, const char* field);
/// There must be at least one.
void set_formats(GstStructure* structure, const std::vector<const char*>& names);
void set_size(GstStructure* structure, const ImageInfo& info);
void allow_any_size(GstStructure* structure);
void set_colorimetry(GstStructure* structure, const GstVideoColorimetry& color);
/// Removes the fields that hold only for one format.
void forget_color(GstStructure* structure);

/// Throws unless `caps` are fixed raw video.
GstVideoInfo video_info(const GstCaps* caps);

/// The format, size, matrix, range and pixel aspect. `FrameFormat` has the rest.
ImageInfo image_info(const GstVideoInfo& video);
/// Whether black is above 0, by its range or else by its format.
bool is_limited(const ImageInfo& frame);

/// The colorimetry of `result`, made from `source`. What the SDK does not track carries over.
GstVideoColorimetry colorimetry(const ImageInfo& result, const GstVideoInfo& source);

} // namespace rowflow::gst
