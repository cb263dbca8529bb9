// Maps in two parts, in archives and in text, and maps for frames of another size.

#include "common/text.hpp"
#include "resources/archives.hpp"
#include "resources/files.hpp"
#include "sdk/checks.hpp"
#include "support/resources.hpp"

#include <cmath>

namespace rowflow::test {
namespace {

const std::vector<double> kLastRow{-1.5, 7.03125, 300.96875, 2};
const std::string kXs = npy_of<float>("(2, 2)", {0, 0, -1.5, 300.96875});
const std::string kYs = npy_of<double>("(2, 2)", {0, 0, 7.03125, 2});
const std::string kWholes = npy_of<std::int16_t>("(2, 2, 2)", {0, 0, 0, 0, -2, 7, 300, 2});
const std::string kFractions = npy_of<std::uint16_t>("(2, 2)", {0, 0, 32 + 16, 31});
const std::string kZeros = npy_of<float>("(2, 2)", {0, 0, 0, 0});

std::string xml_matrix(const std::string& key, const std::string& type, const std::string& data) {
  return detail::concat('<', key, " type_id=\"opencv-matrix\"><rows>2</rows><cols>2</cols><dt>",
                        type, "</dt>\n<data>\n", data, "</data></", key, ">\n");
}

TEST_CASE("a map in two parts is read from two files or from one") {
  const std::string xml = "<opencv_storage>" + xml_matrix("map_y", "f", "0. .Nan 7.03125 2.") +
                          xml_matrix("map_x", "d", "0. 0. -1.5 300.96875") + "</opencv_storage>";
  const detail::MapSource sources[] = {
      source_of(kXs, "", kYs),
      source_of(kWholes, "", kFractions),
      source_of(kFractions, "", kWholes),
      source_of("0 0\n-1.5 300.96875\n", "", "# y\n0.0, 0.0\n7.03125, 2.0\n"),
      source_of(npz_of({{"K", kZeros}, {"mapy", kYs}, {"mapx", kXs}})),
      source_of(npz_of({{"map1", kWholes}, {"map2", kFractions}}, false)),

      source_of(npz_of({{"map11", kZeros}, {"map12", kZeros}, {"map21", kXs}, {"map22", kYs}}),
                "2"),
      source_of(npz_of({{"map1x", kZeros}, {"map2x", kXs}, {"map1y", kZeros}, {"map2y", kYs}}),
                "2"),
      source_of(npz_of({{"left_map1", kWholes},
                        {"left_map2", kFractions},
                        {"right_map1", kZeros},
                        {"right_map2", kZeros}}),
                "left"),
      source_of(xml),
      source_of(gzipped(xml)),
      source_of("<s>" + xml_matrix("map1", "\"2s\"", "0 0 0 0 -2 7 300 2") +
                xml_matrix("map2", "w", "0 0 48 31") + "</s>")};
  for (const detail::MapSource& source : sources) {
    CAPTURE(&source - sources);
    CHECK(row_of(detail::parse_map(source), 1) == kLastRow);
  }
}

TEST_CASE("arrays with no telling names are x and then y") {
  const auto filled = [](float value) { return npy_of("(5, 4)", std::vector<float>(20, value)); };
  const std::string archive =
      npz_of({{"arr_0", filled(3)}, {"arr_1", filled(2)}, {"corners", filled(9)}});
  CHECK(row_of(detail::parse_map(source_of(archive)), 4) ==
        std::vector<double>{3, 2, 3, 2, 3, 2, 3, 2});
}

TEST_CASE("parts that do not make a map are refused") {
  const auto with = [](const std::string& first, const std::string& second = "") {
    return detail::parse_map(source_of(first, "", second));
  };
  CHECK_REFUSED(with(kXs, npy_of<float>("(1, 2)", {0, 0})), file, "differ in size: 2x2 and 2x1");
  CHECK_REFUSED(with("0 1\n2", kYs), file, "some have fewer");
  CHECK_REFUSED(with(kWholes, kYs), file, "must be uint16");
  CHECK_REFUSED(with(npy_of<float>("(1, 1, 2)", {0, 0}), kYs), file, "holds a whole map");
  CHECK_REFUSED(with(xml_matrix("map", "2f", "1 2 3")), file, "is 2x2x2 but has 3 numbers");
  CHECK_REFUSED(with(xml_matrix("map", "2f", "1 2 3 4\n5 6 x 8")), file, "line 4: 'map' has 'x'");
  CHECK_REFUSED(
      with("K: {rows: 2, cols: 2, data: [1, 0, 0, 1]}\nR: {rows: 2, cols: 2, data: [1, 0, 0, 1]}"),
      file, "A calibration is for undistort");
  CHECK_REFUSED(with(npz_of({{"mapLx", kXs}, {"mapLy", kYs}, {"mapRx", kXs}, {"mapRy", kYs}})),
                file, "the cameras 'left' and 'right'");
}

TEST_CASE("a long list in YAML keeps its numbers and its lines") {
  std::string data;
  for (int x = 0; x < 2000; ++x) {
    data += detail::concat(x, ", 0.5,\n");
  }
  const std::string start = "map:\n  rows: 1\n  cols: 2001\n  dt: 2f\n  data: [ " + data;
  CHECK(row_of(detail::parse_map(source_of(start + "-1, .Inf ]\n")), 0)[2 * 1999] == 1999);
  CHECK_REFUSED(detail::parse_map(source_of(start + "1-1, 0 ]\n")), file,
                "line 2005: 'map' has '1-1'");
  CHECK_REFUSED(detail::parse_map(source_of(start + "1, 0 ]\nb: [}")), file,
                "line 2006: this is not valid");
}

TEST_CASE("a map for frames of another size is refused, or scaled if that size is given") {
  const auto planned = [](const std::string& arguments, const Mapping& mapping, int width,
                          int height) {
    return chain_reading("remap(map" + arguments + ')', {{"map", map_file(64, 48, mapping)}})
        .output_info({Format::gray8, width, height})
        .width;
  };
  const Mapping lens = [](int x, int y) { return std::array{0.9F * x + 3, 0.9F * y + 2}; };
  const Mapping shrink = [](int x, int y) { return std::array{2.0F * x, 2.0F * y}; };
  const Mapping far = [](int x, int y) { return std::array{x + 500.0F, y + 300.0F}; };
  CHECK(planned("", lens, 64, 48) == 64);
  CHECK(planned("", shrink, 128, 96) == 64);
  CHECK(planned("", far, 640, 480) == 64);
  CHECK_REFUSED(planned("", lens, 128, 96), file, "for frames of 64x48, not 128x96");
  CHECK_REFUSED(planned("", lens, 32, 24), file, "made_for=[64 48]");
  CHECK_REFUSED(planned("", far, 64, 48), file, "misses a 64x48 frame");
  CHECK_REFUSED(planned("", shrink, 20, 15), file, "nearly all its positions lie outside");
  CHECK_REFUSED(planned(
                    "",
                    [&](int x, int y) {
                      return std::array{lens(x, y)[1], lens(x, y)[0]};
                    },
                    64, 48),
                file, "y before x");
  CHECK(planned(", made_for=frame", far, 64, 48) == 64);
  CHECK_REFUSED(planned(", made_for=[64 48]", lens, 128, 72), file, "another shape");

  // The middle of pixel 1 lies between pixels 2 and 3 of a frame twice as large.
  const Chain scaled =
      chain_reading("remap(x, y, made_for=[2 1])", {{"x", npy_of<float>("(1, 2)", {1, -1})},
                                                    {"y", npy_of<float>("(1, 2)", {0, 0})}});
  CHECK(filtered(reference_device(), scaled, make_image({Format::gray8, 4, 2}, {10, 20, 30, 40})) ==
        Samples{35, 0});
}

} // namespace
} // namespace rowflow::test
