#include "operators/authoring.hpp"
#include "operators/remapping.hpp"

namespace rowflow::detail {
namespace {

NodeKind bind_undistort(const Stage& stage, const ImageInfo& input) {
  const std::shared_ptr<Resource> file = stage.resource("calibration");
  const auto pixels =
      file->derived<PixelMap>(describe(input), [&input, bytes = file->bytes(Contents::text)] {
        return undistortion(*bytes, input.width, input.height);
      });
  return remapping(file, input, *pixels, true);
}

NodeKind bind_remap(const Stage& stage, const ImageInfo& input) {
  const std::shared_ptr<Resource> file = stage.resource("map");
  return remapping(file, input, parse_map(file->bytes(Contents::map)), false);
}

} // namespace

std::vector<Operator> remap_operators() {
  return {
      Operator{"undistort",
               "Takes a lens's distortion out, and keeps the camera matrix",
               "undistort(camera.yaml)",
               Effect::positions,
               {Parameter::file("calibration", "As OpenCV or ROS writes it, pinhole or fisheye")},
               one_node(bind_undistort)}
          .with(SizeUse::depends),
      Operator{
          "remap",
          "Takes each pixel from where a map says, bilinear to 1/32 pixel; outside is 0",
          "remap(map.npy)",
          Effect::size,
          {Parameter::file(
              "map", "A NumPy array of floats: x and y in the input for each pixel of the result")},
          one_node(bind_remap)}
          .with(SizeUse::depends)};
}

} // namespace rowflow::detail
