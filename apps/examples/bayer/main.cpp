// Develops 10-bit Bayer frames from a V4L2 camera where the driver wrote them. GStreamer's v4l2src
// cannot capture them before 1.24.

#include "bayer/camera.hpp"
#include "command_line.hpp"

#include <rowflow/io.hpp>

namespace rf = rowflow;

namespace {

void develop(int argc, char** argv) {
  std::string path = "/dev/video0";
  std::string output;
  std::string after = "copy";
  int width = 1920;
  int height = 1080;
  int frames = 30;
  int shift = -1;
  CLI::App app("Captures 10-bit Bayer frames from a V4L2 camera, and develops them with no copy.");
  app.add_option("DEVICE", path, "The camera")->capture_default_str();
  app.add_option("--width", width)->check(CLI::Range(1, rf::kMaxSide))->capture_default_str();
  app.add_option("--height", height)->check(CLI::Range(1, rf::kMaxSide))->capture_default_str();
  app.add_option("--frames", frames)->check(CLI::PositiveNumber)->capture_default_str();
  app.add_option("--shift", shift, "Bits below each sample: by default 6 on a Jetson, and else 0")
      ->check(CLI::Range(0, 6));
  app.add_option("--then", after, "A chain to run after debayer");
  app.add_option("-o,--output", output, "Save the last frame in this new file");
  if (!example::parse(app, argc, argv)) {
    return;
  }

  const rf::Device device = rf::Device::open();
  example::BayerCamera camera(device, path, width, height);
  const rf::ImageInfo& raw = camera.info();

  // The pattern and the bits come from the frame's tags.
  const std::string debayer =
      "debayer(shift=" + std::to_string(shift < 0 ? camera.usual_shift() : shift) + ')';
  rf::Filter filter(device, rf::Chain::parse(debayer).then(rf::Chain::parse(after)), raw);
  rf::Image picture(device, filter.output_info());

  std::uint64_t copies = 0;
  for (int frame = 0; frame < frames; ++frame) {
    camera.capture(
        [&](const rf::ConstImageView& mosaic) { copies += filter.run(mosaic, picture).copies; });
  }
  if (!output.empty()) {
    rf::save(picture, output, rf::IfExists::fail);
  }
  std::cout << frames << " frames of " << raw.width << 'x' << raw.height << ' '
            << rf::to_string(raw.mosaic) << ", " << camera.pitch() << " bytes a row, through "
            << debayer << " on " << rf::to_string(device.backend()) << ", with " << copies
            << " frame copies\n";
}

} // namespace

int main(int argc, char** argv) { return example::run(develop, argc, argv); }
