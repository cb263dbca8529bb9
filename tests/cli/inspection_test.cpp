#include "cli/command.hpp"
#include "support/catch.hpp"
#include "support/gpu.hpp"

#include <rowflow/describe.hpp>

// The commands that only look: ops, explain, compare, doctor and the help.

namespace rowflow::test {
namespace {

void check_command(const std::string& command, int status, const std::string& text) {
  CAPTURE(command);
  const Result result = shell(Scratch(), command);
  CHECK(result.status == status);
  CHECK_THAT(status == 0 ? result.out : result.err, mentions(text));
}

TEST_CASE("help is a success and a missing or unknown command a wrong call") {
  check_command("rowflow --help", 0, "explain");
  check_command("rowflow run --help", 0, "--out-dir");
  check_command("rowflow --version", 0, std::string(version()));
  check_command("rowflow", 2, "Usage");
  check_command("rowflow frob", 2, "frob");
}

TEST_CASE("output that cannot be written is a failure") {
  check_command("rowflow ops >&-", 1, "standard output");
}

TEST_CASE("ops lists every operator with its example") {
  const std::string list = shell(Scratch(), "rowflow ops").out;
  for (const OperatorInfo& op : all_operators()) {
    CHECK_THAT(list, mentions(op.summary) && mentions(op.example));
  }
  check_command("rowflow ops GAIN", 0, "gain(factor, offset=0)");
  check_command("rowflow ops threshold", 0, "required; adjustable");
  check_command("rowflow ops sobl", 2, "Did you mean 'sobel'?");
  check_command("rowflow explain dilation", 2, "Did you mean 'dilate'?");
  check_command("rowflow explain gaussian_blur", 2, "Did you mean 'gaussian'?");
  check_command("rowflow explain eqalise", 2, "Did you mean 'equalize'?");
  for (const std::string far : {"pad", "contrast", "transform", "mean", "scale"}) {
    check_command("rowflow explain " + far, 2, "`rowflow ops` lists the operators");
  }
}

TEST_CASE("explain gives the passes and their bytes and delay") {
  check_command("rowflow explain 'gray | blur | sobel' --format RGB --size 100x10", 0,
                "3 stages in 1 pass: 4000 bytes moved a frame, and a delay of 2 rows");
  check_command("rowflow explain 'flip(vertical)'", 0, "a delay of the whole frame");
  check_command("rowflow explain histogram", 0, "writes  no image");
  check_command("rowflow explain blur --format nv13", 2, "nv12");
  check_command("rowflow explain blur --size 640", 2, "WIDTHxHEIGHT");
  check_command("rowflow explain blur --size 640x480x3", 2, "WIDTHxHEIGHT");
  check_command("rowflow explain blur --size 70000x1", 2, "too large");
  check_command("rowflow explain 'crop(0, 0, 9, 9)' --size 4x4", 1, "4x4");
}

TEST_CASE("ops says what lists, tables and files a parameter takes") {
  check_command("rowflow ops tensor", 0, "mean: [1 or 3 numbers]");
  check_command("rowflow ops white_balance", 0, "default auto; adjustable");
  check_command("rowflow ops lut", 0, "table: [numbers] or a file's name; required");
  check_command("rowflow ops undistort", 0, "calibration: a file's name; required");
}

TEST_CASE("explain gives a tensor's shape, and the passes of a raw camera") {
  const std::string network = "rowflow explain 'resize(64, 32) | tensor(type=f16)' --format nv12";
  check_command(network, 0, "writes  (1, 3, 32, 64) float16 tensor, 12288 bytes");
  check_command(network, 0, "2 stages in 1 pass");
  check_command("rowflow explain 'debayer(rggb, bits=10) | white_balance(auto) | gamma(2.2) | "
                "convert(nv12)' --format gray16",
                0, "4 stages in 2 passes");
  check_command("rowflow explain debayer", 1, "debayer(rggb)");
  check_command("rowflow explain 'undistort(none.yaml)'", 1, "cannot read 'none.yaml'");
}

TEST_CASE("compare looks at pixels and not at file types") {
  const Scratch folder;
  folder.write("a.pgm", kSmallPgm);
  folder.write("a.png", encode(decode(kSmallPgm), ".png"));
  const Result result = shell(folder, "rowflow compare a.pgm a.png");
  CHECK(result.status == 0);
  CHECK(result.out == "identical: 4x2 gray8\n");
}

TEST_CASE("compare counts and measures differences") {
  const Scratch folder;
  folder.write("a.ppm", "P3 2 2 65535  1 2 3  4 5 6     7 8 9  0 0 0");
  folder.write("b.ppm", "P3 2 2 65535  1 2 3  4 6 1006  7 8 9  1 0 0");
  const Result result = shell(folder, "rowflow compare a.ppm b.ppm --diff d.png");
  CHECK(result.status == 1);
  CHECK_THAT(result.out, mentions("2 of 4 pixels (50%)") &&
                             mentions("largest difference 1000, at (1, 0)") &&
                             mentions("mean difference 500.50"));
  CHECK(levels_of(folder.load("d.png")) == Levels{0, 1000, 0, 1});
}

TEST_CASE("compare says why it cannot compare") {
  const Scratch folder;
  folder.write("a.pgm", kSmallPgm);
  folder.write("b.pgm", "P2 1 1 255 0");
  const Result shapes = shell(folder, "rowflow compare a.pgm b.pgm");
  CHECK(shapes.status == 1);
  CHECK_THAT(shapes.out, mentions("4x2 gray8") && mentions("1x1 gray8"));
  CHECK_THAT(shell(folder, "rowflow compare a.pgm none").err, mentions("'none'"));
  CHECK(shell(folder, "rowflow compare a.pgm a.pgm --diff a.pgm").status == 1);
  CHECK(folder.read("a.pgm") == kSmallPgm);
}

TEST_CASE("doctor with no GPU names the problem and the back end") {
  const Result result = shell(Scratch(), "CUDA_VISIBLE_DEVICES= rowflow doctor");
  CHECK(result.status == 0);
  CHECK_THAT(result.out, mentions("  problem  ") && mentions("will run on cpu ("));
}

TEST_CASE("doctor tries a chain on the GPU", "[gpu]") {
  if (open_gpu()) {
    check_command("rowflow doctor", 0, "equals the reference\nChains will run on cuda (");
  }
}

} // namespace
} // namespace rowflow::test
