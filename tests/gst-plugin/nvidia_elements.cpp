#include "nvidia_elements.hpp"

#include <algorithm>
#include <utility>

namespace rowflow::test {
namespace {

void show_encoded(GstElement* /*encoder*/, int color_format, GstSample* sample, gpointer watch) {
  (*static_cast<EncoderWatch::Watch*>(watch))(
      color_format, read_picture(gst_sample_get_buffer(sample), gst_sample_get_caps(sample)));
}

} // namespace

Pipeline board_pipeline(const std::string& description) {
  load_plugin();
  static const Ref<GstPlugin> plugin(
      gst_plugin_load_file((stand_ins() / "gstreamer-1.0/libgststandins.so").c_str(), nullptr));
  REQUIRE(plugin);
  return Pipeline(description);
}

void play_to_end(Pipeline& pipeline) {
  const std::vector<std::string> errors = pipeline.play().errors;
  CAPTURE(errors);
  REQUIRE(errors.empty());
}

std::string board_source(const std::string& element, Backend backend, const ImageInfo& info,
                         int frames) {
  return element + " num-buffers=" + std::to_string(frames) +
         " block-linear=" + (backend == Backend::cuda ? "true" : "false") + " ! " +
         nvmm_caps(info) + " ! ";
}

EncoderWatch::EncoderWatch(const Pipeline& pipeline, Watch watch)
    : watch_(std::move(watch)), encoder_(pipeline.element("encoder")),
      id_(g_signal_connect(encoder_.get(), "encoded", G_CALLBACK(show_encoded), &watch_)) {}

Picture painted(const ImageInfo& info, const Color& color) {
  const auto repeat = [](std::vector<std::uint8_t>& plane, const std::vector<int>& pixel) {
    std::copy(pixel.begin(), pixel.end(), plane.begin());
    for (std::size_t done = pixel.size(); done < plane.size(); done *= 2) {
      std::copy_n(plane.begin(), std::min(done, plane.size() - done), plane.begin() + done);
    }
  };
  Picture picture = flat(info, color[0]);
  if (info.format == Format::nv12) {
    repeat(picture.planes[1], {color[1], color[2]});
  } else {
    repeat(picture.planes[0], {color[0], color[1], color[2], 255});
  }
  return picture;
}

} // namespace rowflow::test
