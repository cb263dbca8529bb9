// What the command makes of floats, of fewer bits, and of the types of file that hold them.

#include "cli/command.hpp"
#include "io/checks.hpp"
#include "io/made_files.hpp"
#include "support/npy.hpp"

#include <cmath>

namespace rowflow::test {
namespace {

TEST_CASE("TIFF, BMP and .npy pictures can come from a pipe") {
  const Image image = noise_image({Format::gray8, 400, 300});
  const Scratch folder;
  folder.write("a.tiff", encode(image, ".tiff"));
  folder.write("a.npy", encode(image, ".npy"));
  folder.write("a.bmp", bmp_file(1, 1, 24, "CBA."));
  for (const std::string name : {"a.tiff", "a.npy", "a.bmp"}) {
    const std::string set = "f=" + name + "; ";
    CHECK(shell(folder, set + "cat $f | rowflow compare /dev/stdin $f").status == 0);
    CHECK_THAT(shell(folder, set + "head -c -20 $f | rowflow run copy /dev/stdin").err,
               mentions("truncated"));
  }
  CHECK_THAT(shell(folder, "echo GIF89a | rowflow run copy /dev/stdin").err, mentions("a GIF"));
}

TEST_CASE("a result in floats goes to TIFF or .npy") {
  const Scratch folder;
  folder.write("a.pgm", "P2 2 1 255 0 255");
  folder.write("b.npy", npy_header("<f4", "(1, 2)") + bytes_of<float>({-3, 0.25F}));
  folder.write("out/b.png", "unrelated");
  REQUIRE(shell(folder, "rowflow run 'convert(grayf32)' a.pgm -o a.npy --verify").status == 0);
  CHECK(floats_of(folder.load("a.npy")) == std::vector{0.0F, 1.0F});

  REQUIRE(shell(folder, "rowflow run 'gain(2)' a.pgm b.npy --out-dir out --verify").status == 0);
  CHECK(folder.names("out") == Names{"a.png", "b.png", "b.tiff"});
  CHECK(floats_of(folder.load("out/b.tiff")) == std::vector{-6.0F, 0.5F});
  CHECK_THAT(shell(folder, "rowflow run copy b.npy --out-dir out").err,
             mentions("will not overwrite 'out/b.tiff'"));
  CHECK_THAT(shell(folder, "rowflow run copy b.npy -o c.png").err, mentions(".tiff or .npy"));
}

TEST_CASE("the luma of limited YUV is saved from black to white") {
  const Scratch folder;
  folder.write("a.yuv", bytes({16, 128, 235, 128}));
  REQUIRE(shell(folder, "rowflow run gray a.yuv a.png --format yuy2 --size 2x1").status == 0);
  CHECK(levels_of(folder.load("a.png")) == Levels{0, 255});
}

TEST_CASE("a 10-bit picture keeps its values and its look") {
  const Scratch folder;
  folder.write("a.pgm", "P2 2 1 1023 300 1023");
  folder.write("b.pgm", "P2 2 1 4095 300 1023");
  const Result result =
      shell(folder, "rowflow run 'flip(horizontal)' a.pgm -o c.pgm --verify --json");
  CHECK_THAT(result.out, mentions("\"bits\":10"));
  check_file(folder.read("c.pgm"), "2x1 gray16", {1023, 300}, 10);

  // The second has the size and the format of the first, and needs a filter of its own.
  REQUIRE(shell(folder, "rowflow run copy a.pgm b.pgm --out-dir out").status == 0);
  CHECK(levels_of(folder.load("out/a.png")) == Levels{19218, 65535});
  CHECK(levels_of(folder.load("out/b.png")) == Levels{4801, 16372});
  CHECK(shell(folder, "rowflow compare a.pgm out/a.png").out == "identical: 2x1 gray16\n");
  CHECK(shell(folder, "rowflow compare a.pgm b.pgm").status == 1);
  CHECK_THAT(shell(folder, "rowflow compare a.pgm c.pgm").out,
             mentions("10-bit gray16") && mentions("largest difference 723,"));
}

TEST_CASE("compare measures floats, and takes NaN to equal itself") {
  const Scratch folder;
  folder.write("a.npy", npy_header("<f4", "(1, 3)") + bytes_of<float>({NAN, 1, 2}));
  folder.write("b.npy", npy_header("<f4", "(1, 3)") + bytes_of<float>({NAN, 1, 2.125F}));
  folder.write("c.npy", npy_header("<f4", "(1, 3)") + bytes_of<float>({0, 1, 2}));
  CHECK(shell(folder, "rowflow compare a.npy a.npy").status == 0);
  CHECK_THAT(shell(folder, "rowflow compare a.npy b.npy --diff d.tiff").out,
             mentions("1 of 3 pixels") && mentions("largest difference 0.125, at (2, 0)"));
  CHECK(floats_of(folder.load("d.tiff")) == std::vector{0.0F, 0.0F, 0.125F});
  CHECK_THAT(shell(folder, "rowflow compare a.npy c.npy").out, mentions("largest difference inf"));
}

TEST_CASE("a flat field may be floats from 0 to 1") {
  const Scratch folder;
  folder.write("a.pgm", "P2 2 1 255 50 150");
  folder.write("flat.npy", npy_header("<f4", "(1, 2)") + bytes_of<float>({0.25F, 0.75F}));
  folder.write("wide.npy", npy_header("<f4", "(1, 2)") + bytes_of<float>({250, 750}));
  REQUIRE(shell(folder, "rowflow run 'flatfield(flat.npy)' a.pgm b.pgm").status == 0);
  CHECK(levels_of(folder.load("b.pgm")) == Levels{100, 100});
  CHECK_THAT(shell(folder, "rowflow run 'flatfield(wide.npy)' a.pgm").err, mentions("from 0 to 1"));
}

} // namespace
} // namespace rowflow::test
