#pragma once

#include "resources/document.hpp"

#include <string>
#include <string_view>
#include <vector>

// What the keys of a calibration mean, and which camera each belongs to.

namespace rowflow::detail {

enum class LensField {
  // Lists.
  matrix,
  coefficients,
  radial,
  tangential,
  focal_lengths,
  center,
  projection,
  rotation,
  size,
  // Single numbers. Those from k1 to tau_y are in OpenCV's order.
  k1,
  k2,
  p1,
  p2,
  k3,
  k4,
  k5,
  k6,
  s1,
  s2,
  s3,
  s4,
  tau_x,
  tau_y,
  k0,
  d0,
  d1,
  d2,
  d3,
  d4,
  fx,
  fy,
  cx,
  cy,
  focal_length,
  skew,
  width,
  height,
  bare_width, ///< It may be a chessboard's.
  bare_height,
  binning_x,
  binning_y,
  roi_x,
  roi_y,
  roi_width,
  roi_height,
  mirror,
  is_fisheye,
  // Words.
  distortion_model,
  model, ///< It may also name a product, or only the projection.
  label,
};

/// The words of a key that tell one camera from another: `left` in left_camera_matrix, and `1` in
/// Camera1.fx or in `cam1: {K: ...}`.
using CameraWords = std::vector<std::string>;

struct LensFact {
  LensField field;
  const Entry* entry;
  int rank;          ///< Of several keys for one field, the lowest is the surest.
  bool is_whole_key; ///< Whether the key is nothing but the field's name.
  CameraWords owner;
  std::string camera; ///< The owner as a user would write it.
};

/// Every value of a document whose key is in the table of names, in the file's order.
std::vector<LensFact> lens_facts(const Entry& root);

CameraWords camera_words(std::string_view name);

/// Makes camera_matrix, cameraMatrix and Camera-Matrix alike.
std::string folded_name(std::string_view name);

/// `names` are folded, with spaces between them.
bool is_among(std::string_view name, std::string_view names);

} // namespace rowflow::detail
