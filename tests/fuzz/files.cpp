// An input is a file.

#include "common/text.hpp"
#include "fuzz/target.hpp"
#include "resources/pixel_map.hpp"
#include "resources/text_file.hpp"
#include "resources/user_function.hpp"
#include "support/resources.hpp"

namespace rowflow::test {
namespace {

void read_every_row(const detail::PixelMap& map) {
  std::vector<double> positions(std::size_t{2} * map.width);
  for (int y = 0; y < map.height; ++y) {
    map.row(y, positions.data());
  }
}

} // namespace

FuzzTarget table_target() {
  std::string falling;
  for (int value = 255; value >= 0; --value) {
    falling += detail::concat(value, '\n');
  }
  return {[](const std::string& input) { detail::parse_table(input); },
          {falling, "\xEF\xBB\xBF# a curve\r\n0, 1.5, -2e1\r\n\r\n", "1;2;3\n4\t5 6"}};
}

FuzzTarget code_target() {
  return {
      [](const std::string& input) { detail::parse_user_function(input); },
      {"float filter(Window<1> in, float gain = -.5f, int steps = 2) { return in(1, 0) * gain; }",
       "#include <math.h>\r\n#define R 2 // \"}\"\r\n/* { */ float filter(const Window<R>& in);"}};
}

FuzzTarget map_target() {
  return {[](const std::string& input) {
            read_every_row(detail::parse_map(std::make_shared<const std::string>(input)));
          },
          {map_file(3, 2, [](int x, int y) {
            return std::array{0.5F * x, 1.0F * y};
          })}};
}

FuzzTarget calibration_target() {
  return {[](const std::string& input) { read_every_row(detail::undistortion(input, 4, 2)); },
          {"camera_matrix: {rows: 3, cols: 3, data: [9, 0, 2, 0, 9, 1, 0, 0, 1]}\n"
           "distortion_model: plumb_bob\ndistortion_coefficients: {data: [0.2, 0.1, 0, 0, 0]}\n",
           "%YAML:1.0\nimage_width: 4\nimage_height: 2\nfisheye_model: 1\nK: !!opencv-matrix\n"
           "   dt: d\n   data:[ 9., 0., 2., 0., 9., 1., 0., 0., 1. ]\nD: [0.1, 0, 0, 0]\n",
           "<?xml version=\"1.0\"?>\n<opencv_storage><!-- lab --><notes/>\n"
           "<cameraMatrix type_id=\"opencv-matrix\"><rows>3</rows><cols>3</cols>"
           "<data>9. 0. 2. 0. 9. 1. 0. 0. 1.</data></cameraMatrix>\n"
           "<dist_coeffs>0.2 0.1 0. 0. 0.</dist_coeffs></opencv_storage>\n"}};
}

} // namespace rowflow::test
