// One camera as many programs keep it, and files with several.

#include "common/text.hpp"
#include "resources/archives.hpp"
#include "resources/files.hpp"
#include "sdk/checks.hpp"

namespace rowflow::test {
namespace {

const std::string kMatrixList = "[500, 0, 319.5, 0, 510, 239.5, 0, 0, 1]";
const std::string kPinholeList = "[-0.25, 0.125, 0.001, -0.002, 0]";
const std::string kMatrixArray = npy_of<double>("(3, 3)", {500, 0, 319.5, 0, 510, 239.5, 0, 0, 1});
const std::string kPinholeArray = npy_of<double>("(1, 5)", {-0.25, 0.125, 0.001, -0.002, 0});

/// A line for each of the keys, which have spaces between them.
std::string one_by_one(const std::string& before, const std::string& keys,
                       const std::string& after = ": ") {
  const char* values[] = {"500", "510", "319.5", "239.5", "-0.25", "0.125", "0.001", "-0.002"};
  std::istringstream names(keys);
  std::string text;
  for (const char* value : values) {
    if (std::string name; names >> name && name != "-") {
      text += detail::concat(before, name, after, value, '\n');
    }
  }
  return text;
}

const std::string kPinholeKeys = "fx fy cx cy k1 k2 p1 p2";

void check_camera(const detail::Calibration& read, detail::LensModel model) {
  const auto& [fx, fy, cx, cy, skew] = read.camera;
  CHECK(std::vector{fx, fy, cx, cy, skew} == std::vector<double>{500, 510, 319.5, 239.5, 0});
  CHECK(read.model == model);
  CHECK(read.coefficients == std::array<double, 14>{-0.25, 0.125, 0.001, -0.002});
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): each file takes several lines.
TEST_CASE("a pinhole and its size are read under the keys of many programs") {
  const std::string lists = "K: " + kMatrixList + "\nD: " + kPinholeList + '\n';
  const std::string size = npy_of<std::int64_t>("(2,)", {640, 480});
  const std::string forms[] = {
      "%YAML:1.0\nCamera.type: \"PinHole\"\n" + one_by_one("Camera1.", kPinholeKeys) +
          "Camera.width: 640\nCamera.height: 480\nViewer.PointSize:2\nViewer.width: 1024",
      "%YAML:1.0\n" + one_by_one("Camera.", kPinholeKeys, ":") +
          "imageSize: { width:640, height:480 }",
      "model_type: PINHOLE\nimage_width: 640\nimage_height: 480\ndistortion_parameters:\n" +
          one_by_one("  ", "- - - - k1 k2 p1 p2") + "projection_parameters:\n" +
          one_by_one("  ", "fx fy cx cy"),
      "Camera:\n  model: perspective\n  cols: 640\n  rows: 480\n" + one_by_one("  ", kPinholeKeys),
      "cam_model: Pinhole\ncam_width: 640\ncam_height: 480\n" +
          one_by_one("cam_", "fx fy cx cy d0 d1 d2 d3"),
      "w: 640\nh: 480\ncamera_model: OPENCV\n" + one_by_one("", "fl_x fl_y cx cy k1 k2 p1 p2"),
      "; A comment\n[CAM]\nwidth = 640\nheight=480\n" + one_by_one("", kPinholeKeys, "="),
      "width = 640\nheight = 480\nmodel = \"radtan\"\nmatrix = [\n[500, 0, 319.5],\n"
      "[0, 510, 239.5],\n[0, 0, 1]\n]\ndistortions = " +
          kPinholeList,
      std::string("# oST version 5.0 parameters\n\n[image]\n\nwidth\n640\n\nheight\n480\n\n") +
          "[narrow_stereo/left]\n\ncamera matrix\n500 0 319.5\n0 510 239.5\n0 0 1\n\n" +
          "distortion\n-0.25 0.125 0.001 -0.002 0\n",
      R"({"name": "\ud83d\udc68\u200d \udc00", /* a
          comment */ "resolution": {"width": 640.0, "height": 480.0}, "calobjectSize": {"width": 700},
          "cameraIntrinsics": {"rows": 3, "cols": 3, "type": 6, "data": )" +
          kMatrixList + R"(}, "distCoeffs": {"rows": 1, "cols": 5, "type": 6, "data": )" +
          kPinholeList + "}}",
      "cameras:\n- camera:\n    type: pinhole\n    image_width: 640\n    image_height: 480\n"
      "    intrinsics: {rows: 4, cols: 1, data: [500, 510, 319.5, 239.5]}\n    distortion:\n"
      "      type: radial-tangential\n      parameters: {data: [-0.25, 0.125, 0.001, -0.002]}",
      "focal_length: [500, 510]\nprincipal_point: {x: 319.5, y: 239.5}\nimage_size: [640, 480]\n"
      "radial_distortion: [-0.25, 0.125]\ntangential_distortion: [0.001, -0.002]",
      lists + "image_size: [480, 640]",
      lists + "image_shape: [480, 640, 3]\nK_inv: [1, 0, 0, 0, 1, 0, 0, 0, 1]\nlens: "
              "{focal_length: 3.6}",
      gzipped(lists) + gzipped("resolution: [640, 480]"),
      npz_of({{"camMatrix", kMatrixArray},
              {"distCoef", kPinholeArray},
              {"img_size", size},
              {"rvecs", npy_header("|O", "(2,)") + "pickled"}}),
      npz_of({{"arr_0", npy_of<double>("()", {0.3})},
              {"arr_1", kMatrixArray},
              {"arr_2", kPinholeArray},
              {"DIM", size}},
             false)};
  for (const std::string& form : forms) {
    CAPTURE(form);
    const detail::Calibration read = calibration_in(form);
    check_camera(read, detail::LensModel::pinhole);
    CHECK(read.width == 640);
    CHECK(read.height == 480);
  }
}
// NOLINTEND(bugprone-suspicious-missing-comma)

TEST_CASE("a fisheye is read under the keys of many programs") {
  const std::string four = "[-0.25, 0.125, 0.001, -0.002]";
  const std::string four_array = npy_of<double>("(4, 1)", {-0.25, 0.125, 0.001, -0.002});
  const std::string forms[] = {
      "Camera.type: KannalaBrandt8\n" + one_by_one("Camera.", "fx fy cx cy k1 k2 k3 k4"),
      "model_type: KANNALA_BRANDT\nprojection_parameters:\n" +
          one_by_one("  ", "mu mv u0 v0 k2 k3 k4 k5"),
      "model: fisheye\n" + one_by_one("", "fu fv cu cv k0 k1 k2 k3"),
      "lens_model: Wide\ncalib_params: {camera_matrix: [], distortion_coeffs: []}\n"
      "fisheye_params: {camera_matrix: " +
          kMatrixList + ", distortion_coeffs: " + four + "}",
      npz_of({{"K", kMatrixArray}, {"D", four_array}, {"fisheye", npy_header("|b1", "()") + '\1'}}),
      npz_of({{"K", kMatrixArray},
              {"D", four_array},
              {"model", npy_header("<U3", "()") + std::string("k\0\0\0b\0\0\0"
                                                              "4\0\0\0",
                                                              12)}})};
  for (const std::string& form : forms) {
    CAPTURE(form);
    check_camera(calibration_in(form), detail::LensModel::fisheye);
  }
}

TEST_CASE("the stage says what model a file leaves open, and cannot overrule it") {
  const std::string open = one_by_one("", "fx fy cx cy k1 k2 k3 k4");
  const detail::LensChoices fisheye{true, detail::LensModel::fisheye};
  CHECK_REFUSED(calibration_in(open), file, "lens=fisheye");
  check_camera(detail::parse_calibration(source_of(open), fisheye), detail::LensModel::fisheye);
  CHECK_REFUSED(detail::parse_calibration(source_of(open + "distortion_model: radtan"), fisheye),
                file, "says that the lens is a pinhole");
  CHECK_REFUSED(calibration_in("fisheye: 1\n" + one_by_one("", kPinholeKeys)), file,
                "'p1' is not 0");
}

TEST_CASE("a coefficient with a decimal comma is refused") {
  CHECK_REFUSED(calibration_in(one_by_one("", kPinholeKeys) + "k3: 0,01"), file,
                "line 9: 'k3' must be one number");
}

TEST_CASE("a matrix and its coefficients may be in two files") {
  const std::string by_columns =
      std::string(kMatrixArray).replace(kMatrixArray.find("False"), 5, "True ");
  check_camera(detail::parse_calibration(source_of(kMatrixArray, "", kPinholeArray)),
               detail::LensModel::pinhole);
  check_camera(
      detail::parse_calibration(source_of("500,0,319.5\n0,510,239.5\n0,0,1\n", "", kPinholeList)),
      detail::LensModel::pinhole);
  CHECK_REFUSED(detail::parse_calibration(source_of(by_columns, "", kPinholeArray)), file,
                "Transpose it");
  CHECK_REFUSED(detail::parse_calibration(source_of(kMatrixArray, "", "D: [1}")), file,
                "in the second file, line 1");
}

TEST_CASE("camera= picks one of several, with its own rectification and the shared size") {
  struct Rig {
    std::vector<std::string> keys; ///< K, D, R and P of the first camera, and then of the second.
    std::string second;
  };
  const Rig rig = GENERATE(
      Rig{{"M1", "D1", "R1", "P1", "M2", "D2", "R2", "P2"}, "2"},
      Rig{{"K0", "D0", "R1", "P1", "K1", "D1", "R2", "P2"}, "1"},
      Rig{{"LEFT.K", "LEFT.D", "LEFT.R", "LEFT.P", "RIGHT.K", "RIGHT.D", "RIGHT.R", "RIGHT.P"},
          "right"},
      Rig{{"mtx_l", "dist_l", "R1", "P1", "mtx_r", "dist_r", "R2", "P2"}, "right"},
      Rig{{"KL", "DL", "RL", "PL", "KR", "DR", "RR", "PR"}, "R"},
      Rig{{"cameraMatrixL", "distL", "rectL", "projMatrixL", "cameraMatrixR", "distR", "rectR",
           "projMatrixR"},
          "Right"},
      Rig{{"K_00", "D_00", "R_rect_00", "P_rect_00", "K_01", "D_01", "R_rect_01", "P_rect_01"},
          "cam1"});
  const std::string values[] = {"[9, 0, 1, 0, 9, 1, 0, 0, 1]",
                                "[1, 0, 0, 0, 0]",
                                "[1, 0, 0, 0, 1, 0, 0, 0, 1]",
                                "[8, 0, 1, 0, 0, 8, 1, 0, 0, 0, 1, 0]",
                                kMatrixList,
                                kPinholeList,
                                "[0, -1, 0, 1, 0, 0, 0, 0, 1]",
                                "[450, 0, 320, -9, 0, 450, 240, 0, 0, 0, 1, 0]"};
  std::string text = "image_width: 640\nimage_height: 480\nR: [0, 1, 0, -1, 0, 0, 0, 0, 1]\n";
  for (std::size_t i = 0; i < rig.keys.size(); ++i) {
    text += rig.keys[i] + ": " + values[i] + '\n';
  }
  CAPTURE(text);
  const detail::Calibration read = calibration_in(text, rig.second);
  check_camera(read, detail::LensModel::pinhole);
  CHECK(read.rotation[1] == -1);
  CHECK(read.rectified.fx == 450);
  CHECK(read.width == 640);
  CHECK_REFUSED(calibration_in(text), file, "Choose one, as in camera=");
  CHECK_REFUSED(calibration_in(text, "rear"), file, "no camera is named 'rear'");
}

TEST_CASE("cameras in groups and in lists keep their own models and sizes") {
  const std::string front = "{name: front, fisheye: 1, K: [9, 0, 4, 0, 9, 3, 0, 0, 1], D: [0, 0, "
                            "0, 0], width: 8, height: 6}";
  const std::string rear = "{name: rear, K: " + kMatrixList + ", D: " + kPinholeList + "}";
  for (const std::string& text : {detail::concat("cam0: ", front, "\ncam1: ", rear),
                                  detail::concat("cameras: [", front, ", ", rear, ']')}) {
    CAPTURE(text);
    CHECK(calibration_in(text, "0").model == detail::LensModel::fisheye);
    CHECK(calibration_in(text, "front").width == 8);
    check_camera(calibration_in(text, "cam1"), detail::LensModel::pinhole);
    CHECK_FALSE(calibration_in(text, "rear").width);
  }
  CHECK_REFUSED(calibration_in(rear, "front"), file, "has one camera");
}

TEST_CASE("OpenVSLAM's rectifier gives the matrix of its section Camera") {
  const detail::Calibration read = calibration_in(
      "Camera: {fx: 450, fy: 450, cx: 320, cy: 240, k1: 0}\nStereoRectifier:\n  K_left: " +
          kMatrixList + "\n  D_left: " + kPinholeList + "\n  R_left: [0, -1, 0, 1, 0, 0, 0, 0, 1]",
      "left");
  check_camera(read, detail::LensModel::pinhole);
  CHECK(read.rectified.fx == 450);
  CHECK(read.rotation[1] == -1);
}

TEST_CASE("a damaged archive, and a form that is not read, are refused by name") {
  for (const bool is_compressed : {false, true}) {
    const std::string whole = npz_of({{"K", kMatrixArray}, {"D", kPinholeArray}}, is_compressed);
    for (std::size_t size = 4; size + 2 < whole.size(); size += 7) {
      CHECK_REFUSED(calibration_in(whole.substr(0, size)), file, "truncated or damaged");
    }
    std::string flipped = whole;
    flipped[whole.find("PK\1\2") - 8] ^= 1;
    CHECK_REFUSED(calibration_in(flipped), file, "truncated or damaged");
  }
  CHECK_REFUSED(calibration_in(gzipped(kMatrixList).substr(0, 20)), file, "truncated or damaged");
  CHECK_REFUSED(calibration_in(gzipped(std::string((16 << 20) + 1, ' '))), file, "at most 16 MiB");
  CHECK_REFUSED(calibration_in(npz_of({{"arr_0", npy_header("|O", "()")}})), file,
                "Python's objects");
  CHECK_REFUSED(calibration_in("\x80\4\x95"), file, "pickle");
  CHECK_REFUSED(calibration_in("MATLAB 5.0 MAT-file"), file, "MATLAB");
}

TEST_CASE("undistort's arguments reach the calibration") {
  const std::string rig =
      "left: {K: [9, 0, 3, 0, 9, 0, 0, 0, 1], D: [0, 0, 0, 0], width: 4, height: 1}\n"
      "right: {K: [9, 0, 1, 0, 9, 0, 0, 0, 1], D: [1, 0, 0, 0]}";
  const Image row = make_image({Format::gray8, 4, 1}, {10, 20, 30, 40});
  const auto result = [&](const std::string& arguments) {
    return filtered(
        reference_device(),
        chain_reading("undistort(rig, views, camera=left, lens=pinhole" + arguments + ')',
                      {{"rig", rig}, {"views", "P_left: [9, 0, 2, 0, 0, 9, 0, 0, 0, 0, 1, 0]"}}),
        row);
  };
  CHECK(result("") == Samples{20, 30, 40, 0});
  CHECK(result(", rectify=false") == Samples{10, 20, 30, 40});
  CHECK(result(", made_for=[8 2]") == Samples{15, 25, 35, 20});
}

} // namespace
} // namespace rowflow::test
