#include "io/files.hpp"
#include "support/catch.hpp"
#include "support/real_files.hpp"

#include <rowflow/io.hpp>

#include <cmath>
#include <numeric>

namespace rowflow::test {
namespace {

struct Known {
  const char* name;
  const char* shape;
  double corner_mean; ///< Of the top-left quarter, which a wrong turn or mirror changes.
};

/// As Pillow reads them.
constexpr Known kFiles[] = {
    {"Landscape_1.jpg", "600x450 rgb", 112.1},
    {"Landscape_2.jpg", "600x450 rgb", 98.2},
    {"Landscape_3.jpg", "600x450 rgb", 98.2},
    {"Landscape_4.jpg", "600x450 rgb", 98.1},
    {"Landscape_5.jpg", "600x450 rgb", 98.4},
    {"Landscape_6.jpg", "600x450 rgb", 98.3},
    {"Landscape_7.jpg", "600x450 rgb", 98.4},
    {"Landscape_8.jpg", "600x450 rgb", 98.3},
    {"baseline_1x1x8_grayscale.jpg", "1x1 gray8", 255.0},
    {"bayer_small.png", "256x344 gray16", 216.0},
    {"brick.png", "512x512 gray8", 111.1},
    {"coffee.png", "600x400 rgb", 104.7},
    {"coins.png", "384x303 gray8", 117.7},
    {"depth_objects.png", "640x480 gray16", 2960.4},
    {"feep.pgm", "24x7 gray8", 28.3},
    {"flower_q85_420_R13B.jpg", "2268x1512 rgb", 117.1},
    {"flower_small.cmyk.jpg", "510x532 rgb", 140.7},
    {"flower_small.g.depth10.pgm", "510x532 gray16", 562.9},
    {"mjpeg_huffman.jpg", "1280x720 rgb", 141.5},
    {"monkey16.pgm", "149x227 gray16", 18321.9},
    {"peacock.grayscale.jpeg", "100x75 gray8", 153.8},
    {"peacock.progressive.jpeg", "100x75 rgb", 144.7},
    {"peacock.s1x1-444.jpeg", "100x75 rgb", 144.8},
    {"peacock.s2x1-422.jpeg", "100x75 rgb", 144.7},
    {"pgm_ascii_grayscale16.pgm", "8x16 gray16", 16491.0},
    {"pgm_binary_grayscale8.pgm", "16x24 gray8", 47.8},
    {"pngsuite_basi2c08.png", "32x32 rgb", 215.2},
    {"pngsuite_basn0g01.png", "32x32 gray8", 201.2},
    {"pngsuite_basn0g16.png", "32x32 gray16", 21120.0},
    {"pngsuite_basn6a08.png", "32x32 rgba", 112.5},
    {"pngsuite_g03n2c08.png", "32x32 rgb", 128.1},
    {"pngsuite_s03n3p01.png", "3x3 rgb", 94.9},
    {"pngsuite_tbbn3p08.png", "32x32 rgba", 165.9},
    {"ppm_ascii_rgb24.ppm", "27x27 rgb", 101.7},
    {"testimgari.jpg", "227x149 rgb", 86.9},
    {"testorig.jpg", "227x149 rgb", 86.9},
    {"testorig.ppm", "227x149 rgb", 87.0},
    {"text.png", "448x172 gray8", 117.8},
};

TEST_CASE("files from cameras and other programs load as another decoder reads them") {
  const auto folder = real_files_with(kFiles[0].name);
  if (!folder) {
    return;
  }
  for (const Known& known : kFiles) {
    CAPTURE(known.name);
    const Image image = load(cpu(), *folder / known.name);
    CHECK(shape_of(image) == known.shape);
    const Levels corner = levels_of(
        region(image.view(), {0, 0, (image.info().width + 1) / 2, (image.info().height + 1) / 2}));
    const double mean = std::accumulate(corner.begin(), corner.end(), 0.0) / corner.size();
    CHECK(std::abs(mean - known.corner_mean) < 0.2);
  }
}

} // namespace
} // namespace rowflow::test
