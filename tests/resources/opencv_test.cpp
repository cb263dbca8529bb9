// Files that OpenCV writes, against the maps that it computes.

#include "resources/archives.hpp"
#include "resources/files.hpp"
#include "sdk/checks.hpp"

#ifndef ROWFLOW_HAS_OPENCV

TEST_CASE("undistortion equals OpenCV's") {
  rowflow::test::skip("OpenCV's calib3d was not found when the tests were built");
}

#else

#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

namespace rowflow::test {
namespace {

const cv::Size kSize(321, 243);
const std::vector<double> kPinhole{-0.31, 0.12,  0.0013, -0.0021, -0.02, 0.05, -0.03,
                                   0.01,  0.004, -0.002, 0.003,   0.001, 0.04, -0.07};

/// A few roundings of OpenCV's single precision, in pixels.
constexpr double kTolerance = 1e-4;

cv::Mat camera_matrix(double skew) {
  return cv::Mat(cv::Matx33d(260.25, skew, 158.7, 0, 255.5, 124.1, 0, 0, 1));
}

/// With the kinds of value that calibration programs put around those that matter.
std::string saved(const std::string& extension, const cv::Mat& camera, const cv::Mat& coefficients,
                  bool is_fisheye, int flags = 0) {
  cv::FileStorage file(extension, cv::FileStorage::WRITE | cv::FileStorage::MEMORY | flags);
  file << "calibration_time"
       << "Tue 10:15, Jo's \"<lab>\" // #2\n";
  file << "image_width" << kSize.width << "image_height" << kSize.height;
  file.writeComment("flags: +fix_k4 \"");
  file << "fisheye_model" << is_fisheye << "camera_matrix" << camera;
  file.writeComment("pixels", true);
  file << "distortion_coefficients" << coefficients << "error" << HUGE_VAL << "none" << cv::Mat();
  file << "image_points" << cv::Mat(3, 20, CV_32FC2, cv::Scalar(1.5, 2));
  file << "rotations" << std::vector{camera, camera};
  file << "views"
       << "["
       << "{:"
       << "id" << 1 << "corners"
       << "[:" << 2 << 3 << "]"
       << "}"
       << "]";
  return file.releaseAndGetString();
}

void check_map(const detail::PixelMap& map, const cv::Mat& map_x, const cv::Mat& map_y) {
  cv::Mat ours(map.height, map.width, CV_64FC2);
  for (int y = 0; y < map.height; ++y) {
    map.row(y, ours.ptr<double>(y));
  }
  cv::Mat theirs;
  cv::merge(std::vector{map_x, map_y}, theirs);
  theirs.convertTo(theirs, CV_64F);
  CHECK(cv::checkRange(ours));
  CHECK(cv::norm(ours, theirs, cv::NORM_INF) < kTolerance);
}

void check_map(const std::string& file, const cv::Mat& map_x, const cv::Mat& map_y) {
  check_map(undistortion_of(file, kSize.width, kSize.height), map_x, map_y);
}

TEST_CASE("a pinhole's map equals OpenCV's") {
  const std::string extension = GENERATE(".yml", ".json", ".xml");
  const int count = GENERATE(4, 5, 8, 12, 14);
  const int depth = GENERATE(CV_32F, CV_64F);
  const double skew = GENERATE(0.0, 1.5);
  CAPTURE(extension, count, depth, skew);
  cv::Mat camera;
  cv::Mat coefficients;
  camera_matrix(skew).convertTo(camera, depth);
  cv::Mat(kPinhole).rowRange(0, count).convertTo(coefficients, depth);
  cv::Mat map_x;
  cv::Mat map_y;
  cv::initUndistortRectifyMap(camera, coefficients, cv::Matx33d::eye(), camera, kSize, CV_32FC1,
                              map_x, map_y);
  check_map(saved(extension, camera, coefficients, false), map_x, map_y);
}

TEST_CASE("a fisheye's map equals OpenCV's") {
  const std::string extension = GENERATE(".yml", ".json", ".xml");
  const double skew = GENERATE(0.0, 1.5);
  CAPTURE(extension, skew);
  const cv::Mat camera = camera_matrix(skew);
  const cv::Mat coefficients(cv::Matx14d(-0.04, 0.07, -0.05, 0.012));
  cv::Mat map_x;
  cv::Mat map_y;
  cv::fisheye::initUndistortRectifyMap(camera, coefficients, cv::Matx33d::eye(), camera, kSize,
                                       CV_32FC1, map_x, map_y);
  check_map(saved(extension, camera, coefficients, true), map_x, map_y);
}

TEST_CASE("OpenCV's Base64 and gzip are read, and its NaN is refused by name") {
  const std::string extension = GENERATE(".yml", ".json", ".xml");
  const int flags = GENERATE(0, static_cast<int>(cv::FileStorage::BASE64));
  CAPTURE(extension, flags);
  cv::Mat map_x;
  cv::Mat map_y;
  cv::initUndistortRectifyMap(camera_matrix(0), kPinhole, cv::Matx33d::eye(), camera_matrix(0),
                              kSize, CV_32FC1, map_x, map_y);
  const std::string file = saved(extension, camera_matrix(0), cv::Mat(kPinhole), false, flags);
  check_map(file, map_x, map_y);
  check_map(gzipped(file), map_x, map_y);
  CHECK_REFUSED(
      calibration_in(saved(extension, camera_matrix(NAN), cv::Mat(kPinhole), false, flags)), file,
      "not a finite number");
}

TEST_CASE("a rectified, binned and cropped map equals image_proc's") {
  const bool is_fisheye = GENERATE(false, true);
  const int binning = GENERATE(1, 2);
  const cv::Rect region = GENERATE(cv::Rect({}, kSize), cv::Rect(41, 20, 200, 150));
  CAPTURE(is_fisheye, binning, region);
  const cv::Mat coefficients = cv::Mat(kPinhole).rowRange(0, is_fisheye ? 4 : 8);
  cv::Matx33d rotation;
  cv::Rodrigues(cv::Vec3d(0.03, -0.08, 0.02), rotation);
  const cv::Matx34d projection(240, 0, 171.5, -21.4, 0, 238, 112.25, 0, 0, 0, 1, 0);
  cv::FileStorage file(".yml", cv::FileStorage::WRITE | cv::FileStorage::MEMORY);
  file << "width" << kSize.width << "height" << kSize.height << "distortion_model"
       << (is_fisheye ? "equidistant" : "rational_polynomial") << "K" << camera_matrix(0) << "D"
       << coefficients << "R" << cv::Mat(rotation) << "P" << cv::Mat(projection) << "binning_x"
       << binning << "binning_y" << binning;
  file << "roi"
       << "{:"
       << "x_offset" << region.x << "y_offset" << region.y << "width" << region.width << "height"
       << region.height << "}";

  const cv::Matx33d scale(1.0 / binning, 0, 0, 0, 1.0 / binning, 0, 0, 0, 1);
  const cv::Matx33d camera = scale * cv::Matx33d(camera_matrix(0));
  cv::Mat map_x;
  cv::Mat map_y;
  if (is_fisheye) {
    cv::fisheye::initUndistortRectifyMap(camera, coefficients, rotation, scale * projection, kSize,
                                         CV_32FC1, map_x, map_y);
  } else {
    cv::initUndistortRectifyMap(camera, coefficients, rotation, scale * projection, kSize, CV_32FC1,
                                map_x, map_y);
  }
  const cv::Rect part(region.x / binning, region.y / binning, region.width / binning,
                      region.height / binning);
  check_map(undistortion_of(file.releaseAndGetString(), part.width, part.height),
            map_x(part) - part.x, map_y(part) - part.y);
}

TEST_CASE("the maps that OpenCV saves are read in each of its three forms") {
  const std::string extension = GENERATE(".yml", ".json", ".xml");
  const int flags = GENERATE(0, static_cast<int>(cv::FileStorage::BASE64));
  const int type = GENERATE(CV_32FC1, CV_32FC2, CV_16SC2);
  CAPTURE(extension, flags, type);
  const cv::Matx33d camera(60, 0, 30, 0, 61, 25, 0, 0, 1);
  cv::FileStorage file(extension, cv::FileStorage::WRITE | cv::FileStorage::MEMORY | flags);
  file << "camera_matrix" << cv::Mat(camera);
  cv::Mat first;
  cv::Mat second;
  for (const std::string side : {"L", "R"}) {
    const cv::Matx14d lens(side == "L" ? -0.2 : 0.3, 0, 0.01, 0);
    cv::initUndistortRectifyMap(camera, lens, cv::Matx33d::eye(), camera, {64, 48}, type, first,
                                second);
    file << "stereoMap" + side + "_x" << first;
    if (!second.empty()) {
      file << "stereoMap" + side + "_y" << second;
    }
  }
  std::vector<cv::Mat> planes{first, second};
  if (type != CV_32FC1) {
    cv::Mat both = first.clone();
    if (type == CV_16SC2) {
      cv::convertMaps(first, second, both, cv::noArray(), CV_32FC2);
    }
    cv::split(both, planes);
  }
  check_map(detail::parse_map(source_of(file.releaseAndGetString(), "right")), planes[0],
            planes[1]);
}

} // namespace
} // namespace rowflow::test

#endif
