#include "operators/authoring.hpp"
#include "operators/remapping.hpp"
#include "resources/calibration.hpp"

namespace rowflow::detail {
namespace {

MapSource map_source(const Stage& stage, Resource& file, Contents contents) {
  const std::shared_ptr<Resource> second = stage.resource("second");
  const std::string& camera = stage.word("camera");
  return {file.bytes(contents), second ? second->bytes(contents) : nullptr,
          camera == "only" ? "" : camera};
}

std::optional<Size> made_for(const Stage& stage, const ImageInfo& input) {
  if (const auto* word = std::get_if<std::string>(&stage.value("made_for"))) {
    return *word == "frame" ? std::optional(Size{input.width, input.height}) : std::nullopt;
  }
  const std::vector<double> sides = stage.numbers("made_for");
  if (!is_whole(sides[0]) || !is_whole(sides[1])) {
    fail(ErrorCode::invalid_chain, "made_for must be a width and a height in whole pixels");
  }
  return Size{static_cast<int>(sides[0]), static_cast<int>(sides[1])};
}

NodeKind bind_undistort(const Stage& stage, const ImageInfo& input) {
  const std::shared_ptr<Resource> file = stage.resource("calibration");
  LensChoices choices{stage.flag("rectify")};
  if (const std::string& lens = stage.word("lens"); lens != "auto") {
    choices.model = lens == "fisheye" ? LensModel::fisheye : LensModel::pinhole;
  }
  const auto calibration = file->derived<Calibration>(
      "", [&choices, source = map_source(stage, *file, Contents::calibration)] {
        return parse_calibration(source, choices);
      });
  return remapping(file, input,
                   undistortion(*calibration, {input.width, input.height}, made_for(stage, input)),
                   true);
}

NodeKind bind_remap(const Stage& stage, const ImageInfo& input) {
  const std::shared_ptr<Resource> file = stage.resource("map");
  const auto map = file->derived<PixelMap>(
      "", [source = map_source(stage, *file, Contents::map)] { return parse_map(source); });
  return remapping(file, input,
                   fitted_map(*map, {input.width, input.height}, made_for(stage, input)), false);
}

Parameter camera_parameter() {
  return Parameter::text("camera", "Which camera, if the file has several, such as left or cam1")
      .or_default("only");
}

Parameter made_for_parameter() {
  return Parameter::list("made_for", {2}, 1, kMaxSide,
                         "The width and height of the input that the file was made for. With "
                         "frame, it is used as it is at any size")
      .or_default("auto")
      .or_word("frame");
}

} // namespace

std::vector<Operator> remap_operators() {
  return {
      Operator{
          "undistort",
          "Takes a lens's distortion out, and rectifies as the calibration says",
          "undistort(camera.yaml)",
          Effect::positions,
          {Parameter::file("calibration",
                           "As OpenCV, ROS, NumPy or a SLAM system keeps it, pinhole or fisheye"),
           Parameter::file("second", "The rest of the calibration, if it is in two files")
               .or_default("none"),
           camera_parameter(),
           Parameter::flag("rectify", "Whether the file's R and P count. If not, the result "
                                      "keeps the camera matrix")
               .or_default("true"),
           Parameter::choice("lens", {"auto", "pinhole", "fisheye"},
                             "The model, if the file has four coefficients and does not say")
               .or_default("auto"),
           made_for_parameter()},
          one_node(bind_undistort)}
          .with(SizeUse::depends),
      Operator{"remap",
               "Takes each pixel from where a map says, bilinear to 1/32 pixel; outside is 0",
               "remap(map.npy)",
               Effect::size,
               {Parameter::file("map", "NumPy's or OpenCV's arrays of x and y in the input, for "
                                       "each pixel of the result"),
                Parameter::file("second", "The map's y, or the fractions of OpenCV's fixed point, "
                                          "if those are in a file of their own")
                    .or_default("none"),
                camera_parameter(), made_for_parameter()},
               one_node(bind_remap)}
          .with(SizeUse::depends)};
}

} // namespace rowflow::detail
