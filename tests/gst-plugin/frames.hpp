#pragma once

// Test pictures, what the SDK's reference makes of them, and their way into and out of buffers.

#include <rowflow/rowflow.hpp>

#include <gst/video/video.h>

#include <cstdint>
#include <memory>
#include <ostream>
#include <string>
#include <vector>

namespace rowflow::test {

struct Unref {
  void operator()(GstBuffer* buffer) const { gst_buffer_unref(buffer); }
  void operator()(GstCaps* caps) const { gst_caps_unref(caps); }
  void operator()(GstEvent* event) const { gst_event_unref(event); }
  void operator()(GstMemory* memory) const { gst_memory_unref(memory); }
  void operator()(GstMessage* message) const { gst_message_unref(message); }
  void operator()(GstQuery* query) const { gst_query_unref(query); }
  void operator()(GstStructure* structure) const { gst_structure_free(structure); }
  void operator()(gchar* text) const { g_free(text); }
  void operator()(gpointer object) const { gst_object_unref(object); }
};

template <class Object> using Ref = std::unique_ptr<Object, Unref>;

/// A chain whose result shows a misread byte in any plane. An edge filter would not: it makes
/// chroma neutral, and saturates on noise.
inline constexpr const char* kEveryByte = "blur";

/// Pixels with no padding.
struct Picture {
  ImageInfo info;
  std::vector<std::vector<std::uint8_t>> planes;
};

bool operator==(const Picture& a, const Picture& b);
std::ostream& operator<<(std::ostream& stream, const Picture& picture);

Picture flat(const ImageInfo& info, std::uint8_t value);
Picture noise(const ImageInfo& info, unsigned seed = 1);

/// The bins of each channel.
using Histogram = std::vector<std::vector<std::uint64_t>>;

Picture expected(const std::string& chain, const Picture& input);
/// For a chain with `input(right)`.
Picture expected(const std::string& chain, const Picture& input, const Picture& right);
Histogram expected_histogram(const std::string& chain, const Picture& input,
                             const std::string& name = "histogram");

GstVideoFormat video_format(Format format);
/// Caps with no colorimetry, to which more fields can be appended.
std::string caps_text(const ImageInfo& info);

/// Where a buffer's planes lie. With no strides it is GStreamer's default, and has no meta.
struct Layout {
  std::vector<gint> strides;
  std::vector<gsize> offsets;
};

/// A buffer of ordinary memory, with its padding poisoned.
Ref<GstBuffer> to_buffer(const Picture& picture, const Layout& layout = {});
void write_picture(const Picture& picture, GstBuffer* buffer);
/// Of raw video, or of Bayer whose rows fill the buffer.
Picture read_picture(GstBuffer* buffer, const GstCaps* caps);

std::vector<std::uint8_t> bytes_in(GstBuffer* buffer);

/// Whether the buffer's memory came from a `rowflow` element's allocator.
bool is_ours(GstBuffer* buffer);

} // namespace rowflow::test
