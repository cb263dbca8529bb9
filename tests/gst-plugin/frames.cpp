#include "frames.hpp"

#include <algorithm>
#include <random>
#include <stdexcept>

namespace rowflow::test {
namespace {

constexpr std::uint8_t kPoison = 0xA5;

ImageView view_of(Picture& picture) {
  ImageView view{picture.info};
  for (int plane = 0; plane < plane_count(picture.info.format); ++plane) {
    view.planes[plane] = {picture.planes[plane].data(), row_bytes(picture.info, plane)};
  }
  return view;
}

Picture run_reference(const std::string& chain, Picture input, Statistics& statistics) {
  Filter filter(Device::open(Backend::reference), Chain::parse(chain), input.info);
  Picture output = flat(filter.output_info(), 0);
  filter.run(view_of(input), view_of(output), statistics);
  return output;
}

GstVideoInfo default_video(const ImageInfo& info) {
  GstVideoInfo video;
  gst_video_info_set_format(&video, video_format(info.format), info.width, info.height);
  return video;
}

/// GStreamer's own mapping, so that the element's is checked against another reader's.
class VideoFrame {
public:
  VideoFrame(GstBuffer* buffer, const ImageInfo& info, GstMapFlags access) : view_{info} {
    GstVideoInfo video = default_video(info);
    if (!gst_video_frame_map(&frame_, &video, buffer, access)) {
      throw std::runtime_error("cannot map a frame");
    }
    for (int plane = 0; plane < plane_count(info.format); ++plane) {
      view_.planes[plane] = {static_cast<std::uint8_t*>(frame_.data[plane]),
                             static_cast<std::size_t>(frame_.info.stride[plane])};
    }
  }
  VideoFrame(const VideoFrame&) = delete;
  VideoFrame& operator=(const VideoFrame&) = delete;
  ~VideoFrame() { gst_video_frame_unmap(&frame_); }

  [[nodiscard]] const ImageView& view() const { return view_; }

private:
  GstVideoFrame frame_{};
  ImageView view_;
};

/// With the tags that GStreamer reads in caps, but for the fields.
ImageInfo info_in(const GstVideoInfo& video) {
  const GstVideoColorMatrix matrix = video.colorimetry.matrix;
  ImageInfo info{parse_format(video.finfo->name), video.width, video.height,
                 matrix == GST_VIDEO_COLOR_MATRIX_BT709    ? ColorMatrix::bt709
                 : matrix == GST_VIDEO_COLOR_MATRIX_BT2020 ? ColorMatrix::bt2020
                                                           : ColorMatrix::bt601,
                 video.colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235 ? ColorRange::limited
                                                                         : ColorRange::full};
  info.siting = {(video.chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED) != 0 ? 0 : 0.5F,
                 (video.chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED) != 0 ? 0 : 0.5F};
  info.aspect = {video.par_n, video.par_d};
  return info;
}

Picture read_bayer(GstBuffer* buffer, const GstStructure* caps) {
  const std::string name = gst_structure_get_string(caps, "format");
  ImageInfo info{name.size() > 4 ? Format::gray16 : Format::gray8};
  gst_structure_get(caps, "width", G_TYPE_INT, &info.width, "height", G_TYPE_INT, &info.height,
                    nullptr);
  for (const Mosaic mosaic : {Mosaic::rggb, Mosaic::bggr, Mosaic::grbg, Mosaic::gbrg}) {
    info.mosaic = name.substr(0, 4) == to_string(mosaic) ? mosaic : info.mosaic;
  }
  info.bits = name.size() > 4 ? std::stoi(name.substr(4)) % 16 : 0;
  std::vector<std::uint8_t> bytes = bytes_in(buffer);
  Picture picture = flat(info, 0);
  copy(Device::open(Backend::reference),
       ImageView{info, Memory::host, {{{bytes.data(), bytes.size() / info.height}}}},
       view_of(picture));
  return picture;
}

} // namespace

bool operator==(const Picture& a, const Picture& b) {
  return a.info.format == b.info.format && a.info.width == b.info.width &&
         a.info.height == b.info.height && a.planes == b.planes;
}

std::ostream& operator<<(std::ostream& stream, const Picture& picture) {
  stream << picture.info.width << 'x' << picture.info.height << ' '
         << to_string(picture.info.format) << ':';
  const std::vector<std::uint8_t>& bytes = picture.planes.at(0);
  for (std::size_t i = 0; i < std::min<std::size_t>(bytes.size(), 16); ++i) {
    stream << ' ' << int{bytes[i]};
  }
  return stream << " ...";
}

Picture flat(const ImageInfo& info, std::uint8_t value) {
  Picture picture{info, {}};
  for (int plane = 0; plane < plane_count(info.format); ++plane) {
    picture.planes.emplace_back(row_bytes(info, plane) * plane_height(info, plane), value);
  }
  return picture;
}

Picture noise(const ImageInfo& info, unsigned seed) {
  Picture picture = flat(info, 0);
  std::mt19937 random(seed);
  for (std::vector<std::uint8_t>& plane : picture.planes) {
    std::generate(plane.begin(), plane.end(), [&] { return random() % 256; });
    // Ten bits of each sixteen.
    for (std::size_t i = 0; i + 1 < plane.size(); i += 2) {
      plane[i] &= info.format == Format::p010 ? 0xC0 : 0xFF;
      plane[i + 1] &= info.format == Format::i420_10le ? 0x03 : 0xFF;
    }
  }
  return picture;
}

Picture expected(const std::string& chain, const Picture& input) {
  Statistics ignored;
  return run_reference(chain, input, ignored);
}

Picture expected(const std::string& chain, const Picture& input, const Picture& right) {
  Picture inputs[] = {input, right};
  Filter filter(Device::open(Backend::reference),
                Chain::parse(chain).with_input("right", right.info), input.info);
  Picture output = flat(filter.output_info(), 0);
  filter
      .submit(view_of(inputs[0]), view_of(output),
              SubmitOptions().with_input("right", view_of(inputs[1])))
      .wait();
  return output;
}

Histogram expected_histogram(const std::string& chain, const Picture& input,
                             const std::string& name) {
  Statistics statistics;
  run_reference(chain, input, statistics);
  const Statistic& statistic = statistics.at(name);
  Histogram histogram;
  for (int channel = 0; channel < statistic.channels(); ++channel) {
    histogram.push_back(statistic.integers(channel));
  }
  return histogram;
}

GstVideoFormat video_format(Format format) {
  std::string name(to_string(format));
  std::transform(name.begin(), name.end(), name.begin(),
                 [](char letter) { return letter == 'x' ? letter : g_ascii_toupper(letter); });
  const bool lacks_byte_order = sample_size(format) == 2 && format != Format::i420_10le;
  name += format == Format::p010 ? "_10LE" : lacks_byte_order ? "_LE" : "";
  return gst_video_format_from_string(name.c_str());
}

std::string caps_text(const ImageInfo& info) {
  return std::string("video/x-raw,format=") +
         gst_video_format_to_string(video_format(info.format)) +
         ",width=" + std::to_string(info.width) + ",height=" + std::to_string(info.height) +
         ",framerate=30/1";
}

Ref<GstBuffer> to_buffer(const Picture& picture, const Layout& layout) {
  const ImageInfo& info = picture.info;
  GstVideoInfo video = default_video(info);
  for (std::size_t plane = 0; plane < layout.strides.size(); ++plane) {
    video.stride[plane] = layout.strides[plane];
    video.offset[plane] = layout.offsets[plane];
    video.size = std::max<gsize>(video.size, video.offset[plane] +
                                                 video.stride[plane] * plane_height(info, plane));
  }

  Ref<GstBuffer> buffer(gst_buffer_new_allocate(nullptr, video.size, nullptr));
  gst_buffer_memset(buffer.get(), 0, kPoison, video.size);
  if (!layout.strides.empty()) {
    gst_buffer_add_video_meta_full(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, video.finfo->format,
                                   info.width, info.height, video.finfo->n_planes, video.offset,
                                   video.stride);
  }
  write_picture(picture, buffer.get());
  return buffer;
}

void write_picture(const Picture& picture, GstBuffer* buffer) {
  Picture source = picture;
  copy(Device::open(Backend::reference), view_of(source),
       VideoFrame(buffer, picture.info, GST_MAP_WRITE).view());
}

Picture read_picture(GstBuffer* buffer, const GstCaps* caps) {
  if (const GstStructure* first = gst_caps_get_structure(caps, 0);
      gst_structure_has_name(first, "video/x-bayer")) {
    return read_bayer(buffer, first);
  }
  GstVideoInfo video;
  if (!gst_video_info_from_caps(&video, caps)) {
    throw std::runtime_error("the caps are not video");
  }
  Picture picture = flat(info_in(video), 0);
  copy(Device::open(Backend::reference), VideoFrame(buffer, picture.info, GST_MAP_READ).view(),
       view_of(picture));
  return picture;
}

std::vector<std::uint8_t> bytes_in(GstBuffer* buffer) {
  std::vector<std::uint8_t> bytes(gst_buffer_get_size(buffer));
  gst_buffer_extract(buffer, 0, bytes.data(), bytes.size());
  return bytes;
}

bool is_ours(GstBuffer* buffer) {
  return gst_memory_is_type(gst_buffer_peek_memory(buffer, 0), "RowflowMapped");
}

} // namespace rowflow::test
