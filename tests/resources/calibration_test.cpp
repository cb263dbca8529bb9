#include "common/text.hpp"
#include "resources/calibration.hpp"
#include "resources/files.hpp"
#include "sdk/checks.hpp"

namespace rowflow::test {
namespace {

using detail::Calibration;
using detail::concat;
using detail::LensModel;
using Coefficients = decltype(Calibration::coefficients);

const std::string kMatrix = "K: [500, 0, 319.5, 0, 510, 239.5, 0, 0, 1]\n";
const std::string kFour = "D: [-0.25, 0.125, 0.001, -0.002]\n";
const std::string kFive = "D: [-0.25, 0.125, 0.001, -0.002, 0]\n";

const std::string kOldOpenCv = R"(%YAML:1.0
calibration_Time: "Tue Mar  3 10:15:00 2015\n"
image_Width: 640
image_Height: 480
board_Width: 9
# flags: +fix_k3
Camera_Matrix: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 5.0000000000000000e+002, 0., 3.195e+002, 0.,
       510., 2.395e+002, 0., 0., 1. ]
Distortion_Coefficients: !!opencv-matrix
   rows: 5
   cols: 1
   dt: d
   data:[ -2.5e-001, 1.25e-001, 1.0e-003, -2.0e-003, 0. ]
)";

const std::string kOpenCvXml = R"(<?xml version="1.0"?>
<opencv_storage>
<calibrationDate>"Tue 3 Mar &lt;lab&gt;"</calibrationDate>
<cameraResolution>
  640 480</cameraResolution>
<!-- <fisheye_model>1</fisheye_model> -->
<notes/>
<cameraMatrix type_id="opencv-matrix">
  <rows>3</rows><cols>3</cols><dt>d</dt>
  <data>
    500. 0. 319.5 0. 510. 239.5
    0. 0. 1.</data></cameraMatrix>
<dist_coeffs>-0.25 0.125 1e-3 -2e-3 0.</dist_coeffs>
</opencv_storage>
)";

const std::string kRosFile = R"(image_width: 640
image_height: 480
camera_name: narrow_stereo/left
camera_matrix:
  rows: 3
  cols: 3
  data: [500.    ,   0.    , 319.5   ,
           0.    , 510.    , 239.5   ,
           0.    ,   0.    ,   1.    ]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [-0.250000, 0.125000, 0.001000, -0.002000, 0.000000]
projection_matrix:
  rows: 3
  cols: 4
  data: [450, 0, 320, 0, 0, 470, 240, 0, 0, 0, 1, 0]
)";

/// The second message was interrupted.
const std::string kRos1Messages = R"(header:
  seq: 12
  frame_id: "belt"
height: 480
width: 640
distortion_model: "plumb_bob"
)" + kFive + kMatrix + R"(binning_x: 0
roi:
  height: 0
  width: 0
  do_rectify: False
---
header:
  frame_id: "be)";

const std::string kRos2Message =
    "---\nheight: 480\nwidth: 640\ndistortion_model: rational_polynomial\n"
    "d:\n- -0.25\n- 0.125\n- 0.001\n- -0.002\n- 0.0\n- 0.0\n- 0.0\n- -0.0\n"
    "k:\n- 500.0\n- 0.0\n- 319.5\n- 0.0\n- 510.0\n- 239.5\n- 0.0\n- 0.0\n- 1.0\n---\n";

const std::string kKalibr = R"(cam0:
  camera_model: pinhole
  distortion_coeffs: [-0.25, 0.125, 0.001, -0.002]
  distortion_model: radtan
  intrinsics: [500, 510, 319.5, 239.5]
  resolution: [640, 480]
)";

const std::string kPythonJson =
    "{\n\t\"source\": \"file://a\\\"//b\", \"image_size\":{\"width\":640,\"height\":480},\n"
    "\t\"mtx\":[[500,0,319.5],[0,510,239.5],[0,0,1]],\n\t\"dist\":[[-0.25,0.125,1e-3,-2e-3,0]]\n}";

const std::string kSection =
    "%YAML 1.2\n---\nmodel: IMX219\nwidth: 9\nimage_size: [640, 480]\nintrinsics:\n  " + kMatrix +
    "  " + kFive;

TEST_CASE("one camera is read alike from every kind of file, in any locale") {
  const std::string text = GENERATE(as<std::string>(), kOldOpenCv, kOpenCvXml, kRosFile,
                                    kRos1Messages, kRos2Message, kKalibr, kPythonJson,
                                    "// Left camera\n" + kPythonJson, kSection, kRosFile + kMatrix);
  std::string from_windows;
  for (const char c : text) {
    from_windows += c == '\n' ? "\r\n" : std::string(1, c);
  }
  const DecimalComma locale;
  for (const std::string& bytes :
       {text, "\xef\xbb\xbf" + from_windows,
        as_utf16(std::u16string(from_windows.begin(), from_windows.end()))}) {
    CAPTURE(text, bytes.size());
    const Calibration read = calibration_in(bytes);
    const auto& [fx, fy, cx, cy, skew] = read.camera;
    CHECK(std::vector{fx, fy, cx, cy, skew} == std::vector<double>{500, 510, 319.5, 239.5, 0});
    CHECK(read.model == LensModel::pinhole);
    CHECK(read.coefficients == Coefficients{-0.25, 0.125, 0.001, -0.002});
    CHECK(read.width == 640);
    CHECK(read.height == 480);
  }
}

TEST_CASE("tabs between a calibration's values and blank lines after them make no difference") {
  CHECK(calibration_in(kMatrix + "D:\t[-0.25,\t0.125, 0.001, -0.002, 0]\t\r\n\r\n\r\n")
            .coefficients == Coefficients{-0.25, 0.125, 0.001, -0.002});
}

TEST_CASE("XML that was edited by hand is read, though a strict parser would refuse it") {
  for (const std::string& text : {"\n  " + kOpenCvXml, kOpenCvXml + "<!-- caf\xE9 -- left -->",
                                  kOpenCvXml + "<by>R&D &#x01;</by> 2024"}) {
    CAPTURE(text);
    CHECK(calibration_in(text).camera.fy == 510);
  }
}

TEST_CASE("XML's entities are neither expanded nor fetched") {
  for (const char* entity : {"'1'", "SYSTEM 'one.txt'"}) {
    CHECK_REFUSED(calibration_in(concat("<!DOCTYPE a [<!ENTITY one ", entity,
                                        ">]>\n<a><K>5 0 3\n0 5 2\n0 0 &one;</K></a>")),
                  file, "line 4: 'K' has '&one;'");
  }
}

TEST_CASE("a fisheye is known by what the file says") {
  for (const char* mark : {"fisheye_model: 1", "fisheye: True", "distortion_model: equidistant",
                           "distortion_model: fisheye", "camera_model: fisheye",
                           "camera_model: pinhole\ndistortion_model: equidistant"}) {
    CAPTURE(mark);
    CHECK(calibration_in(concat(kMatrix, kFour, mark)).model == LensModel::fisheye);
    CHECK(calibration_in(concat(kMatrix, kFive, mark)).model == LensModel::fisheye);
  }
  CHECK(calibration_in(kMatrix + kFour + "fisheye_model: 0").model == LensModel::pinhole);
  CHECK(calibration_in(kMatrix + kFive + "distortion_model: ''").model == LensModel::pinhole);
  CHECK(
      calibration_in("%YAML:1.0\n---\n" + kMatrix + kFour + "...\n---\nfisheye_model: 1\n").model ==
      LensModel::fisheye);
}

TEST_CASE("a model that is unknown or in doubt is refused") {
  const std::string camera = kMatrix + kFour;
  CHECK_REFUSED(calibration_in(camera), file,
                "line 2: 'D' has 4 numbers, which may be a fisheye's");
  CHECK_REFUSED(calibration_in(camera + "distortion_model: fov"), file,
                "line 3: 'distortion_model' is 'fov'");
  CHECK_REFUSED(calibration_in(camera + "camera_model: omni"), file, "is 'omni'");
  CHECK_REFUSED(calibration_in(camera + "xi: 1.2"), file, "omnidirectional");
  CHECK_REFUSED(calibration_in(camera + "fisheye_model: 2"), file, "must be 0 or 1");
  CHECK_REFUSED(calibration_in(camera + "fisheye_model: 1\ndistortion_model: plumb_bob"), file,
                "and line 3 disagree");
}

TEST_CASE("a wrong camera matrix is refused") {
  const auto with_matrix = [](const std::string& k) { return calibration_in(kFive + "K: " + k); };
  CHECK_REFUSED(with_matrix("[0, 0, 0, 0, 0, 0, 0, 0, 0]"), file,
                "line 2: 'K' has focal lengths of 0 and 0");
  CHECK_REFUSED(with_matrix("[5, 0, 3, 0, -5, 2, 0, 0, 1]"), file, "must be above 0");
  CHECK_REFUSED(with_matrix("[5, 0, 0, 0, 5, 0, 3, 2, 1]"), file, "Transpose it");
  CHECK_REFUSED(with_matrix("[5, 0, 3, 0, 5, 2, 0, 0, 2]"), file, "0 0 1]");
  CHECK_REFUSED(with_matrix("[5, 5, 3, 2]"), file, "has 4 numbers, and a camera matrix has 9");
  CHECK_REFUSED(with_matrix("{rows: 3, cols: 3, data: [5, 0]}"), file, "is 3x3 but has 2 numbers");
  CHECK_REFUSED(with_matrix("{fx: 5, fy: 5}"), file, "has no cx beside it");
  for (const std::string word : {".Nan", "-.Inf", "1e999", "null", "fx"}) {
    CHECK_REFUSED(with_matrix("[5, 0, 3,\n 0, " + word + ", 2, 0, 0, 1]"), file,
                  "line 3: 'K' has '" + word + "', which is not a finite");
  }
}

TEST_CASE("a wrong count of coefficients is refused") {
  CHECK_REFUSED(calibration_in(kMatrix), file, "no distortion_coefficients");
  CHECK_REFUSED(calibration_in(kMatrix + "D: []"), file, "has 0 numbers");
  CHECK_REFUSED(calibration_in(kMatrix + "D: [1, 2, 3, 4, 5, 6]"), file, "4, 5, 8, 12 or 14");
  CHECK_REFUSED(calibration_in(kMatrix + "D: [1, 2, 3, 4, 5]\nfisheye: 1"), file,
                "a fisheye has 4");
  CHECK_REFUSED(calibration_in(kMatrix + "D: [1, 2]\nfisheye: 1"), file, "a fisheye has 4");
}

TEST_CASE("a file must have a camera, and say one thing of it") {
  CHECK_REFUSED(calibration_in(" \n"), file, "empty");
  CHECK_REFUSED(calibration_in("some words"), file, "no camera matrix");
  CHECK_REFUSED(calibration_in(kFive), file, "no camera matrix");
  CHECK_REFUSED(calibration_in(kKalibr + "cam1:\n  " + kMatrix), file,
                "the cameras 'cam0' and 'cam1'");
  CHECK_REFUSED(calibration_in(kRosFile + "K: [5, 0, 3, 0, 5, 2, 0, 0, 1]"), file,
                "'K' differs from 'camera_matrix' of line 4");
}

TEST_CASE("a malformed size is refused") {
  const std::string camera = kMatrix + kFive;
  for (const char* width : {"-640", "640.5", "1e30"}) {
    CHECK_REFUSED(calibration_in(concat(camera, "image_width: ", width)), file, "whole number");
  }
  CHECK_REFUSED(calibration_in(camera + "image_width: [640, 480]"), file, "one number");
  CHECK_REFUSED(calibration_in(camera + "image_size: [640, 480, 30]"), file, "[width, height]");
}

TEST_CASE("broken syntax is refused with its line") {
  CHECK_REFUSED(calibration_in("%YAML:1.0\n---\nK: [1, 2}\n"), file,
                "line 3: this is not valid YAML");
  CHECK_REFUSED(calibration_in("K:\n\trows: 3\n\tcols: 3\n"), file, "spaces, not tabs");
  CHECK_REFUSED(
      calibration_in("K: !!python/object/apply:numpy.ndarray\n  state: !!python/tuple\n  - 1\n"),
      file, "tolist()");
  CHECK_REFUSED(calibration_in("<a>\n<K>1</D>\n</a>"), file,
                "line 2: the XML tag '</D>' does not close 'K'");
  CHECK_REFUSED(calibration_in("<a></a>\n</b>"), file, "line 2: the XML tag '</b>' closes nothing");
  CHECK_REFUSED(calibration_in("<a>\n<K><rows>3</rows>\n</a>"), file,
                "line 3: the XML tag '</a>' does not close 'K' of line 2");
  CHECK_REFUSED(calibration_in("</</a>"), file, "'</</a>' closes nothing");
  CHECK_REFUSED(calibration_in("<a>\n<K id=>1</K></a>"), file, "line 2: this is not valid XML");
  for (std::size_t size = kOpenCvXml.find("<opencv") + 1; size < kOpenCvXml.size() - 1; ++size) {
    CHECK_REFUSED(calibration_in(kOpenCvXml.substr(0, size)), file, "truncated");
  }
}

TEST_CASE("endless nesting and aliases are refused") {
  std::string tags;
  std::string aliases = "a0: &a0 [1, 1]\n";
  for (int i = 1; i < 30; ++i) {
    tags += "<a><b>";
    aliases += concat('a', i, ": &a", i, " [*a", i - 1, ", *a", i - 1, "]\n");
  }
  CHECK_REFUSED(calibration_in(tags), file, "nested too deeply");
  CHECK_REFUSED(calibration_in("K: &a [*a]"), file, "nested too deeply");
  CHECK_REFUSED(calibration_in(aliases), file, "repeated too often");
}

} // namespace
} // namespace rowflow::test
