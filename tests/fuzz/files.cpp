// An input is a file.

#include "resources/files.hpp"

#include "common/text.hpp"
#include "fuzz/target.hpp"
#include "resources/archives.hpp"
#include "resources/table_meaning.hpp"
#include "resources/user_function.hpp"
#include "support/resources.hpp"

#include <algorithm>

namespace rowflow::test {
namespace {

using namespace std::string_literals;

void read_every_row(const detail::PixelMap& map) {
  std::vector<double> positions(std::size_t{2} * map.width);
  for (int y = 0; y < map.height; ++y) {
    map.row(y, positions.data());
  }
}

/// It is refused only if neither `lut` nor `palette` takes it.
void take_table(const std::string& input) {
  const detail::TableFile file = detail::parse_table_file(input);
  if (const auto* colors = std::get_if<detail::ColorTable>(&file)) {
    const std::size_t side = colors->size;
    require_that(side > 1 &&
                     colors->entries.size() == (colors->is_cube ? side * side * side : side),
                 "a table's entries do not fill it");
  }
  try {
    const auto table = detail::look_up_table(file, {16, 235, 255});
    if (const auto* results = std::get_if<std::vector<double>>(&table)) {
      require_that(results->size() == 256 &&
                       std::all_of(results->begin(), results->end(),
                                   [](double result) { return result >= 0 && result < 255.5; }),
                   "a table gives what is no sample");
    }
  } catch (const Error&) {
    detail::palette_colors(file);
  }
}

/// The second file, and then the camera's name, may follow a marker each.
detail::MapSource fuzzed_source(std::string input) {
  const auto take_end = [&](std::string_view marker) {
    const std::size_t at = input.rfind(marker);
    std::string end = at != std::string::npos ? input.substr(at + marker.size()) : "";
    input.resize(std::min(at, input.size()));
    return end;
  };
  const std::string camera = take_end("@camera=");
  const std::string second = take_end("@second=");
  return source_of(input, camera, second);
}

void take_map(const std::string& input) {
  const detail::PixelMap map = detail::parse_map(fuzzed_source(input));
  read_every_row(map);
  read_every_row(detail::fitted_map(map, {4, 2}, std::nullopt));
}

void take_calibration(const std::string& input) {
  read_every_row(detail::undistortion(detail::parse_calibration(fuzzed_source(input)), {5, 3}));
}

} // namespace

FuzzTarget table_target() {
  std::string falling;
  for (int value = 255; value >= 0; --value) {
    falling += detail::concat(value, '\n');
  }
  std::string cube = "TITLE \"a\"\nLUT_3D_SIZE 2\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 1 1 2\n";
  for (int corner = 0; corner < 8; ++corner) {
    cube += detail::concat(corner % 2, ' ', corner / 2 % 2, ' ', corner / 4, '\n');
  }
  return {take_table,
          {falling, "\xEF\xBB\xBF# a curve\r\n0, 0.5, 10e-1\r\n\r\n", "in;out\n0;9\n128\t5\n255 6",
           cube, "LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 1\n0 0 0\n1 1 1\n", "#000000\n#ff8000\n",
           "Index,Red,Green,Blue\n0,0,0,0\n1,255,9,0\n", "[[0, 0, 0, 1], [1, 0.5, 0, 1]]",
           "ICOL\0\0\0\2"s + std::string(24, '\0') + "\0\xff\0\x80\0\0"s,
           npy_of<double>("(3,)", {0, 0.7, 1})}};
}

FuzzTarget code_target() {
  return {
      [](const std::string& input) { detail::parse_user_function(input); },
      {"float filter(Window<1> in, float gain = -.5f, int steps = 2) { return in(1, 0) * gain; }",
       "#include <math.h>\r\n#define R 2 // \"}\"\r\n/* { */ float filter(const Window<R>& in);"}};
}

FuzzTarget map_target() {
  const std::string wholes = npy_of<std::int16_t>("(1, 2, 2)", {0, 0, 1, 0});
  const std::string fractions = npy_of<std::uint16_t>("(1, 2)", {33, 1023});
  const std::string matrix = "<rows>1</rows><cols>2</cols><dt>f</dt><data>0. .5</data>";
  return {
      take_map,
      {map_file(3, 2,
                [](int x, int y) {
                  return std::array{0.5F * x, 1.0F * y};
                }),
       wholes + "@second=" + fractions, "0 1\n2 3\n@second=0 0\n1 1\n",
       npz_of(
           {{"map1_l", wholes}, {"map2_l", fractions}, {"map1_r", wholes}, {"map2_r", fractions}}) +
           "@camera=left",
       "<s><map_x>" + matrix + "</map_x><map_y>" + matrix + "</map_y></s>",
       gzipped("%YAML:1.0\nmap: !!opencv-nd-matrix\n  sizes: [1, 1, 2]\n  dt: f\n  data: [0, 1]\n"),
       "map:\n  rows: 1\n  cols: 1\n  dt: 2f\n  data: !!binary |\n"s +
           "    MmYgICAgICAgICAgICAgICAgICAgICAgAAAAAAAAgD8=\n"}};
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): each file takes several lines.
FuzzTarget calibration_target() {
  return {
      take_calibration,
      {"camera_matrix: {rows: 3, cols: 3, data: [9, 0, 2, 0, 9, 1, 0, 0, 1]}\n"
       "distortion_model: plumb_bob\ndistortion_coefficients: {data: [0.2, 0.1, 0, 0, 0]}\n",
       "%YAML:1.0\nimage_width: 4\nimage_height: 2\nfisheye_model: 1\nK: !!opencv-matrix\n"
       "   dt: d\n   data:[ 9., 0., 2., 0., 9., 1., 0., 0., 1. ]\nD: [0.1, 0, 0, 0]\n",
       "<?xml version=\"1.0\"?>\n<opencv_storage><!-- lab --><notes/>\n"
       "<cameraMatrix type_id=\"opencv-matrix\"><rows>3</rows><cols>3</cols>"
       "<data>9. 0. 2. 0. 9. 1. 0. 0. 1.</data></cameraMatrix>\n"
       "<dist_coeffs>0.2 0.1 0. 0. 0.</dist_coeffs></opencv_storage>\n",
       "[image]\nwidth\n8\nheight\n4\n[left]\ncamera matrix\n9 0 4\n0 9 2\n0 0 1\ndistortion\n"
       "0.2 0 0 0 0\nrectification\n1 0 0 0 1 0 0 0 1\nprojection\n8 0 4 0 0 8 2 0 0 0 1 0\n",
       "Camera.type: KannalaBrandt8\nCamera1.fx: 9\nCamera1.fy: 9\nCamera1.cx: 2\nCamera1.cy: 1\n"
       "Camera1.k1: 0.1\nK2: [9, 0, 2, 0, 9, 1, 0, 0, 1]\nD2: [0, 0, 0, 0]\n@camera=1",
       R"({"name": "\ud83d\udc68", /* a */ "K": [9, 0, 4, 0, 9, 2, 0, 0, 1], "D": [0, 0, 0, 0, 0],
              "binning_x": 2, "roi": {"x_offset": 2, "y_offset": 0, "width": 8, "height": 2}})",
       "9 0 2\n0 9 1\n0 0 1\n@second=0.1 0 0 0 0",
       npz_of({{"mtx", npy_of<double>("(3, 3)", {9, 0, 2, 0, 9, 1, 0, 0, 1})},
               {"dist", npy_of<float>("(1, 5)", {0.25, 0, 0, 0, 0})}},
              false)}};
}
// NOLINTEND(bugprone-suspicious-missing-comma)

} // namespace rowflow::test
