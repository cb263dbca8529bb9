#pragma once

#include "resources/pixel_map.hpp"

#include <rowflow/format.hpp>

#include <array>
#include <optional>

namespace rowflow::detail {

enum class LensModel { pinhole, fisheye };

struct CameraMatrix {
  double fx = 0;
  double fy = 0;
  double cx = 0;
  double cy = 0;
  double skew = 0;
};

struct Calibration {
  CameraMatrix camera;
  LensModel model = LensModel::pinhole;
  /// In OpenCV's order, and 0 where the file has fewer. Pinhole: k1 k2 p1 p2 k3 k4 k5 k6 s1 s2 s3
  /// s4 and the tilts about x and y. Fisheye: k1 k2 k3 k4.
  std::array<double, 14> coefficients{};
  CameraMatrix rectified; ///< The result's: ROS's P, or else `camera`.
  /// ROS's R, row by row. It turns the camera's rays into the result's.
  std::array<double, 9> rotation{1, 0, 0, 0, 1, 0, 0, 0, 1};
  std::optional<int> width; ///< Of the calibrated frames, if the file says.
  std::optional<int> height;
  /// The camera delivers this part of a calibrated frame, and then bins it. Sides of 0 mean all.
  Rect region{};
  int binning_x = 1;
  int binning_y = 1;
};

/// What a stage says about its calibration.
struct LensChoices {
  bool rectifies = true;            ///< Whether R and P count.
  std::optional<LensModel> model{}; ///< For a file that does not say.
};

/// One camera, from any form that docs/files.md lists. Throws ErrorCode::file.
Calibration parse_calibration(const MapSource& source, const LensChoices& choices = {});

/// Takes the lens's distortion out of frames of this size. Throws ErrorCode::file if the
/// calibration is for others.
PixelMap undistortion(const Calibration& calibration, Size frame,
                      std::optional<Size> made_for = std::nullopt);

} // namespace rowflow::detail
