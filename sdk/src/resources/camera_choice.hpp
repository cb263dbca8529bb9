#pragma once

#include "resources/calibration_keys.hpp"

namespace rowflow::detail {

/// Which of several cameras `wanted` names. Each has the name that messages show, and perhaps
/// labels. With one camera `wanted` may be empty. Throws ErrorCode::file, with the names.
std::size_t choose_camera(const std::vector<std::vector<std::string>>& cameras,
                          std::string_view wanted);

/// What a calibration says of one of its cameras.
class CameraFacts {
public:
  /// `root` must outlive it. Throws ErrorCode::file, with `advice` if there is no camera.
  CameraFacts(const Entry& root, std::string_view wanted, std::string_view advice = {});

  /// The camera's own value, under its surest key. Null if it has none.
  [[nodiscard]] const Entry* own(LensField field) const;
  /// The same, but all its keys must agree: a file may repeat a value for several readers.
  [[nodiscard]] const Entry* sole(LensField field) const;
  /// Its own values and those that it shares with other cameras, the nearest first.
  [[nodiscard]] std::vector<const Entry*> all(LensField field) const;
  [[nodiscard]] const Entry* nearest(LensField field) const;

  [[nodiscard]] const CameraWords& words() const { return words_; }
  /// Its place among the file's cameras.
  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] std::size_t camera_count() const { return camera_count_; }

private:
  std::vector<LensFact> facts_; ///< Those that hold for this camera, the nearest first.
  CameraWords words_;
  std::size_t index_ = 0;
  std::size_t camera_count_ = 0;
};

} // namespace rowflow::detail
