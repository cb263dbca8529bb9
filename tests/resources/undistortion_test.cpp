#include "resources/files.hpp"
#include "sdk/checks.hpp"

#include <algorithm>
#include <cmath>

namespace rowflow::test {
namespace {

/// Pixel (150, 20) is the ray (1, 0), and (100, 120) the ray (0.5, 0.5).
const std::string kLensMatrix = "K: [100, 0, 50, 0, 200, 20, 0, 0, 1]\n";
const double kQuarterPi = std::atan(1.0);

void check_source(const std::string& lens, int x, int y, double source_x, double source_y) {
  CAPTURE(lens, x, y);
  const std::vector<double> row = row_of(
      undistortion_of(kLensMatrix + "image_width: 160\nimage_height: 130\n" + lens, 160, 130), y);
  CHECK(std::abs(row[2 * x] - source_x) < 1e-9);
  CHECK(std::abs(row[2 * x + 1] - source_y) < 1e-9);
}

TEST_CASE("each pinhole coefficient moves a pixel as worked by hand") {
  check_source("D: [0, 0, 0, 0, 0]", 159, 129, 159, 129);
  // At (0.5, 0.5) the radius squared is 1/2, so each of these scales the ray by 1.1.
  check_source("D: [0.2, 0, 0, 0, 0]", 100, 120, 105, 130);
  check_source("D: [0, 0.4, 0, 0, 0]", 100, 120, 105, 130);
  check_source("D: [0, 0, 0, 0, 0.8]", 100, 120, 105, 130);
  // Divided by 1 + 1/2 + 1/4 + 1/4.
  check_source("D: [0, 0, 0, 0, 0, 1, 1, 2]", 100, 120, 75, 70);
  // 2xy is 1/2, and the radius squared plus twice either square is 1.
  check_source("D: [0, 0, 0.1, 0, 0]", 100, 120, 105, 140);
  check_source("D: [0, 0, 0, 0.1, 0]", 100, 120, 110, 130);
  // The prism adds 0.05 + 0.05 to x, and 0.15 + 0.1 to y.
  check_source("D: [0, 0, 0, 0, 0, 0, 0, 0, 0.1, 0.2, 0.3, 0.4]", 100, 120, 110, 170);
  // A tilt of 45 degrees about x divides the ray by 1 - y, and its y also by cos 45.
  check_source("D: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.7853981633974483, 0]", 100, 120, 150,
               20 + 200 * std::sqrt(2.0));
}

TEST_CASE("a fisheye moves a pixel as worked by hand") {
  check_source("fisheye_model: 1\nD: [0.1, 0.2, 0.3, 0.4]", 50, 20, 50, 20);
  check_source("fisheye_model: 1\nD: [0, 0, 0, 0]", 150, 20, 50 + 100 * kQuarterPi, 20);
  check_source("fisheye_model: 1\nD: [1, 0, 0, 2]", 150, 20,
               50 + 100 * (kQuarterPi + std::pow(kQuarterPi, 3) + 2 * std::pow(kQuarterPi, 9)), 20);
}

TEST_CASE("R and P move a pixel as worked by hand") {
  const std::string plain = "D: [0, 0, 0, 0, 0]\n";
  const std::string half_focal = "P: [50, 0, 60, -7, 0, 100, 30, 0, 0, 0, 1, 0]\n";
  const std::string quarter_turn = "R: [0, -1, 0, 1, 0, 0, 0, 0, 1]\n";
  // Through P, pixel (85, 55) is the ray (0.5, 0.25), which R makes from (0.25, -0.5).
  check_source(plain + half_focal, 85, 55, 100, 70);
  check_source(plain + half_focal + quarter_turn, 85, 55, 75, -80);
  check_source(plain + "new_camera_matrix: [50, 0, 60, 0, 100, 30, 0, 0, 1]\n" + quarter_turn, 85,
               55, 100, 70);
  check_source("fisheye: 1\nD: [0, 0, 0, 0]\n" + half_focal + quarter_turn, 60, 129,
               50 + 100 * std::atan(0.99), 20);
}

TEST_CASE("a pose, and the zeros of an uncalibrated camera, are no rectification") {
  for (const char* extra :
       {"R: [0, -1, 0, 1, 0, 0, 0, 0, 1]\nT: [1, 0, 0]",
        "R: [0, 0, 0, 0, 0, 0, 0, 0, 0]\nP: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]",
        "P: [50, 0, -100, 3, 20, 200, 0, 4, 1, 0, 0, 5]", "rect: [0, 0, 9, 9]"}) {
    check_source(std::string("D: [0, 0, 0, 0, 0]\n") + extra, 85, 55, 85, 55);
  }
}

TEST_CASE("a wrong rectification is refused, unless it is left out") {
  const std::string camera = kLensMatrix + "D: [0, 0, 0, 0, 0]\n";
  for (const char* wrong :
       {"rectification_matrix: [2, 0, 0, 0, 1, 0, 0, 0, 1]", "projection_matrix: [1, 2, 3, 4]"}) {
    CHECK_REFUSED(calibration_in(camera + wrong), file, "rectify=false");
    CHECK(detail::parse_calibration(source_of(camera + wrong), {false}).rectified.fx == 100);
  }
}

const std::string kCentred = "K: [400, 0, 319.5, 0, 400, 239.5, 0, 0, 1]\nD: [0.5, 0, 0, 0, 0]\n";
const std::string kVga = kCentred + "image_width: 640\nimage_height: 480\n";

void check_same_map(const detail::PixelMap& map, const std::string& matrix) {
  const auto wanted = detail::undistortion(calibration_in(matrix + "\nD: [0.5, 0, 0, 0, 0]"),
                                           {map.width, map.height}, {{map.width, map.height}});
  for (const int y : {0, map.height - 1}) {
    const std::vector<double> ours = row_of(map, y);
    CHECK(std::equal(ours.begin(), ours.end(), row_of(wanted, y).begin(),
                     [](double a, double b) { return std::abs(a - b) < 1e-9; }));
  }
}

TEST_CASE("a calibration is scaled to frames of its shape, and the middle stays the middle") {
  const std::string half = "K: [200, 0, 159.5, 0, 200, 119.5, 0, 0, 1]";
  check_same_map(undistortion_of(kVga, 320, 240), half);
  check_same_map(undistortion_of(kVga, 1280, 960), "K: [800, 0, 639.5, 0, 800, 479.5, 0, 0, 1]");
  check_same_map(detail::undistortion(calibration_in(kCentred), {320, 240}, {{640, 480}}), half);
  CHECK(undistortion_of(kVga, 427, 320).width == 427);
  CHECK_REFUSED(undistortion_of(kVga, 1280, 480), file, "frames of 640x480, not 1280x480");
  CHECK_REFUSED(undistortion_of(kVga, 640, 360), file, "frames of 640x480, not 640x360");
  CHECK_REFUSED(undistortion_of(kVga, 480, 640), file, "another shape");
}

TEST_CASE("a calibration with no size is refused where its centre misses the frame's") {
  for (const char* no_size : {"", "width: 0\nheight: 0", "width: 8\nheight: 6", "size: [8, 6]",
                              "board_width: 800\nboard_height: 600"}) {
    CAPTURE(no_size);
    check_same_map(undistortion_of(kCentred + no_size, 640, 480),
                   "K: [400, 0, 319.5, 0, 400, 239.5, 0, 0, 1]");
    CHECK(undistortion_of(kCentred + no_size, 752, 480).width == 752);
    CHECK_REFUSED(undistortion_of(kCentred + no_size, 1280, 960), file, "centre (319.5, 239.5)");
    CHECK_REFUSED(undistortion_of(kCentred + no_size, 960, 720), file, "made_for");
    CHECK_REFUSED(undistortion_of(kCentred + no_size, 320, 240), file, "a 320x240 frame");
  }
}

TEST_CASE("ROS's binning and region move the centre as image_proc does") {
  const std::string binned = kVga + "binning_x: 2\nbinning_y: 4\n";
  const std::string region = "roi: {x_offset: 41, y_offset: 80, width: 400, height: 200}\n";
  check_same_map(undistortion_of(binned, 320, 120), "K: [200, 0, 159.75, 0, 100, 59.875, 0, 0, 1]");
  check_same_map(undistortion_of(kVga + region, 400, 200),
                 "K: [400, 0, 278.5, 0, 400, 159.5, 0, 0, 1]");
  check_same_map(undistortion_of(binned + region, 200, 50),
                 "K: [200, 0, 139.75, 0, 100, 39.875, 0, 0, 1]");
  const std::string whole = "K: [400, 0, 319.5, 0, 400, 239.5, 0, 0, 1]";
  check_same_map(undistortion_of(binned + region, 640, 480), whole);
  check_same_map(undistortion_of(kVga + "roi: {x: 9, y: 9, width: 320, height: 240}", 640, 480),
                 whole);
  CHECK_REFUSED(undistortion_of(binned + region, 320, 240), file, "frames of 200x50");
}

} // namespace
} // namespace rowflow::test
