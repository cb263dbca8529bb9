#include "viewers.hpp"

#include "io/files.hpp"
#include "support/catch.hpp"

#include <gst/check/gstharness.h>

#include <algorithm>
#include <map>
#include <utility>

namespace rowflow::test {
namespace {

const char* ffmpeg_name(Format format) {
  static const std::map<Format, const char*> names{{Format::gray8, "yuv444p"},
                                                   {Format::gray16, "yuv444p16le"},
                                                   {Format::nv12, "nv12"},
                                                   {Format::nv21, "nv21"},
                                                   {Format::i420, "yuv420p"},
                                                   {Format::yv12, "yuv420p"},
                                                   {Format::y42b, "yuv422p"},
                                                   {Format::nv16, "yuv422p"},
                                                   {Format::y444, "yuv444p"},
                                                   {Format::nv24, "nv24"},
                                                   {Format::yuy2, "yuyv422"},
                                                   {Format::uyvy, "uyvy422"},
                                                   {Format::p010, "p010le"},
                                                   {Format::rgb, "rgb24"},
                                                   {Format::bgr, "bgr24"},
                                                   {Format::rgba, "rgb0"},
                                                   {Format::bgra, "bgr0"},
                                                   {Format::rgbx, "rgb0"},
                                                   {Format::bgrx, "bgr0"},
                                                   {Format::rgba64, "rgba64le"},
                                                   {Format::i420_10le, "yuv420p10le"}};
  return names.at(format);
}

/// In the layout of `ffmpeg_name`. Its scaler reads neither YV12 nor NV16, and ignores the range of
/// gray, which therefore gets neutral chroma.
std::string ffmpeg_bytes(Picture picture) {
  const Format format = picture.info.format;
  std::vector<std::vector<std::uint8_t>>& planes = picture.planes;
  if (format == Format::yv12) {
    std::swap(planes[1], planes[2]);
  } else if (format == Format::nv16) {
    const std::vector<std::uint8_t> pairs = std::exchange(planes[1], {});
    planes.resize(3);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      planes[1 + i % 2].push_back(pairs[i]);
    }
  } else if (format == Format::gray8 || format == Format::gray16) {
    std::vector<std::uint8_t> neutral(planes[0].size(), 128);
    for (std::size_t low = 0; format == Format::gray16 && low < neutral.size(); low += 2) {
      neutral[low] = 0;
    }
    planes.resize(3, neutral);
  }
  std::string bytes;
  for (const std::vector<std::uint8_t>& plane : planes) {
    bytes.append(plane.begin(), plane.end());
  }
  return bytes;
}

/// All but the output's name. With `bilinear`, ffmpeg 5 moves chroma half a row on its way to RGB.
std::string ffmpeg_command(const ImageInfo& info, const std::string& input) {
  const GstVideoFormatInfo& format = *gst_video_format_get_info(video_format(info.format));
  // In 256ths of a pixel.
  const auto position = [](guint halvings, float site) {
    return std::to_string(halvings > 0 ? static_cast<int>(256 * site) : 0);
  };
  const char* matrix = info.matrix == ColorMatrix::bt709    ? "bt709"
                       : info.matrix == ColorMatrix::bt2020 ? "bt2020"
                                                            : "bt601";
  return std::string("ffmpeg -nostdin -loglevel error -y -f rawvideo -pixel_format ") +
         ffmpeg_name(info.format) + " -video_size " + std::to_string(info.width) + 'x' +
         std::to_string(info.height) + " -i '" + input +
         "' -vf scale=flags=bicubic+accurate_rnd+full_chroma_int:in_color_matrix=" + matrix +
         ":in_range=" + (info.range == ColorRange::limited ? "limited" : "full") +
         ":in_h_chr_pos=" + position(format.w_sub[1], info.siting.x) +
         ":in_v_chr_pos=" + position(format.h_sub[1], info.siting.y) +
         " -pix_fmt rgb24 -f rawvideo ";
}

} // namespace

std::vector<Picture> shown_by_videoconvert(const std::vector<TaggedFrame>& frames) {
  std::vector<Picture> shown;
  for (const TaggedFrame& frame : frames) {
    const std::unique_ptr<GstHarness, decltype(&gst_harness_teardown)> converter(
        gst_harness_new("videoconvert"), gst_harness_teardown);
    gst_util_set_object_arg(G_OBJECT(converter->element), "dither", "none");
    // With 8 bits, its arithmetic makes limited range up to 3 levels too dark.
    gst_harness_set_sink_caps_str(converter.get(), "video/x-raw,format=ARGB64");
    gst_harness_set_src_caps(converter.get(), gst_caps_ref(frame.caps.get()));
    REQUIRE(gst_harness_push(converter.get(), gst_buffer_ref(frame.buffer.get())) == GST_FLOW_OK);
    const std::vector<std::uint8_t> deep =
        bytes_in(Ref<GstBuffer>(gst_harness_pull(converter.get())).get());
    const ImageInfo info = read_picture(frame.buffer.get(), frame.caps.get()).info;
    std::vector<std::uint8_t>& rgb =
        shown.emplace_back(flat({Format::rgb, info.width, info.height}, 0)).planes[0];
    REQUIRE(deep.size() == rgb.size() / 3 * 8);
    for (std::size_t i = 0; i < rgb.size(); ++i) {
      const std::uint8_t* sample = &deep[i / 3 * 8 + 2 + i % 3 * 2];
      rgb[i] = (sample[0] + 256 * sample[1] + 128) / 257;
    }
  }
  return shown;
}

std::vector<Picture> shown_by_ffmpeg(const std::vector<TaggedFrame>& frames) {
  struct Batch {
    std::string bytes;
    std::vector<std::size_t> frames;
  };
  // ffmpeg is slow to start, so frames with the same tags go through it together.
  const Scratch folder;
  std::map<std::string, Batch> batches;
  std::vector<Picture> shown;
  for (const TaggedFrame& frame : frames) {
    const Picture picture = read_picture(frame.buffer.get(), frame.caps.get());
    Batch& batch = batches[ffmpeg_command(picture.info, folder.path("in"))];
    batch.bytes += ffmpeg_bytes(picture);
    batch.frames.push_back(shown.size());
    shown.push_back(flat({Format::rgb, picture.info.width, picture.info.height}, 0));
  }
  for (const auto& [command, batch] : batches) {
    CAPTURE(command);
    folder.write("in", batch.bytes);
    gint status = -1;
    g_spawn_command_line_sync((command + '\'' + folder.path("out") + '\'').c_str(), nullptr,
                              nullptr, &status, nullptr);
    REQUIRE(status == 0);
    const std::string bytes = folder.read("out");
    const std::size_t size = shown[batch.frames[0]].planes[0].size();
    REQUIRE(bytes.size() == size * batch.frames.size());
    for (std::size_t i = 0; i < batch.frames.size(); ++i) {
      std::copy_n(&bytes[i * size], size, shown[batch.frames[i]].planes[0].begin());
    }
  }
  return shown;
}

bool has_ffmpeg() { return Ref<gchar>(g_find_program_in_path("ffmpeg")) != nullptr; }

} // namespace rowflow::test
