// Frames with no header, and the options that describe them.

#include "cli/command.hpp"
#include "io/checks.hpp"
#include "io/made_files.hpp"

namespace rowflow::test {
namespace {

/// BT.709's red, two pixels wide.
std::string red_nv12(int height) {
  std::string frame(2 * height, 63);
  for (int y = 0; y < height; y += 2) {
    frame += bytes({102, 240});
  }
  return frame;
}

TEST_CASE("raw YUV has the matrix and range that GStreamer assumes, or those given") {
  struct Case {
    int height;
    const char* options;
    Levels rgb;
  };
  for (const Case& known :
       {Case{1080, "", {255, 1, 0}}, Case{578, "", {255, 1, 0}}, Case{576, "", {233, 0, 2}},
        Case{1080, "--matrix bt601", {233, 0, 2}}, Case{2, "--matrix BT709", {255, 1, 0}},
        Case{1080, "--range full", {239, 15, 15}}}) {
    const std::string raw =
        " --format nv12 --size 2x" + std::to_string(known.height) + ' ' + known.options;
    CAPTURE(raw);
    const Scratch folder;
    folder.write("red", red_nv12(known.height));
    CHECK(shell(folder, "rowflow stream 'convert(rgb)' <red" + raw).out.substr(0, 3) ==
          bytes(known.rgb));
    REQUIRE(shell(folder, "rowflow run copy red -o red.png --verify" + raw).status == 0);
    CHECK(levels_of(region(folder.load("red.png"), {0, 0, 1, 1})) == known.rgb);
  }
}

TEST_CASE("YUV that a stream makes is what its reader will assume") {
  const auto first_luma = [](const std::string& options) {
    std::string red;
    for (int i = 0; i < 2 * 720; ++i) {
      red += bytes({255, 0, 0});
    }
    return int{
        shell_with_input(red, "rowflow stream 'convert(yuy2)' --format rgb " + options).out.at(0)};
  };
  CHECK(first_luma("--size 2x720") == 63);
  CHECK(first_luma("--width 2 --height 720") == 63);
  CHECK(first_luma("--size 2x360") == 81);
  CHECK(first_luma("--width 2") == 81);
  CHECK(first_luma("--size 2x720 --matrix bt601") == 81);
}

TEST_CASE("a raw Bayer file is developed") {
  const Scratch folder;
  folder.write("low.raw", bytes_of<std::uint16_t>({700, 400, 400, 150}));
  folder.write("top.raw", bytes_of<std::uint16_t>({700 << 6, 400 << 6, 400 << 6, 150 << 6}));
  for (const std::string command :
       {"rowflow run 'debayer(rggb, bits=10)' low.raw --format gray16",
        "rowflow run debayer low.raw --format rggb10",
        "cat low.raw | rowflow run debayer /dev/stdin --format RGGB10LE",
        "rowflow run 'debayer(shift=6)' top.raw --format rggb10"}) {
    CAPTURE(command);
    REQUIRE(shell(folder, command + " --size 2x2 -o a.png --verify").status == 0);
    CHECK(levels_of(region(folder.load("a.png"), {0, 0, 1, 1})) == Levels{44843, 25625, 9609});
  }
  CHECK_THAT(shell(folder, "rowflow explain debayer --format bggr12").out,
             mentions("12-bit gray16"));
}

TEST_CASE("a raw file may have GStreamer's padding") {
  const Scratch folder;
  folder.write("plain", bytes({60, 70, 80, 90, 100, 110, 120}));
  folder.write("padded", bytes({60, 70, 80, 0, 0, 0, 0, 0, 90, 100, 0, 0, 110, 120, 0, 0}));
  REQUIRE(shell(folder,
                "rowflow run copy plain a.png --format i420 --size 3x1 && "
                "rowflow run copy padded b.png --format i420 --size 3x1 --padding gstreamer")
              .status == 0);
  CHECK(folder.read("a.png") == folder.read("b.png"));
}

TEST_CASE("a raw file that does not fit its options is refused with the cause") {
  struct Case {
    const char* command;
    int status;
    const char* cause;
  };
  const Case cases[] = {
      {"rowflow run copy a.raw", 1, "--format and --size"},
      {"rowflow run copy a.raw --format gray8", 2, "--size"},
      {"rowflow run copy a.raw --size 4x3", 2, "--format"},
      {"rowflow run copy a.raw --range full", 2, "--format"},
      {"rowflow run copy a.raw --format gray8 --size 12", 2, "WIDTHxHEIGHT"},
      {"rowflow run copy a.raw --format bayer --size 4x3", 2, "like rggb or bggr10"},
      {"rowflow run copy a.raw --format gray8 --size 4x3 --matrix srgb", 2, "bt709"},
      {"rowflow run copy none --format gray8 --size 4x3", 1, "'none': No such file"},
      {"rowflow run copy . --format gray8 --size 4x3", 1, "Is a directory"},
      {"rowflow run copy a.raw --format rgba64 --size 30000x30000", 1, "it has 12 bytes"},
      {"rowflow run copy a.raw --format gray8 --size 2x2", 1, "If it holds 3 frames"},
      {"rowflow run copy a.raw --format gray8 --size 5x2", 1, "rows would have 6 bytes, and not 5"},
      {"rowflow run copy a.raw --format rggb10 --size 2x3", 1, "more than 10 bits"},
      {"cat a.raw | rowflow run copy /dev/stdin --format gray8 --size 4x4", 1, "it has 12 bytes"},
      {"cat a.raw | rowflow run copy /dev/stdin --format gray8 --size 2x2", 1,
       "more than 4 bytes"}};
  const Scratch folder;
  folder.write("a.raw", "abcdefghijkl");
  for (const Case& failing : cases) {
    CAPTURE(failing.command);
    const Result result = shell(folder, std::string(failing.command) + " -o a.png");
    CHECK(result.status == failing.status);
    CHECK_THAT(result.err, mentions(failing.cause));
    CHECK(folder.names() == Names{"a.raw"});
  }
  CHECK_THAT(shell(folder, "rowflow stream copy --format gray8 <a.raw").err,
             mentions("--size is required"));
  CHECK(shell(folder, "rowflow stream copy --format gray8 --size 4x3 --width 4 <a.raw").status ==
        2);
}

TEST_CASE("compare takes raw frames, alone or beside a picture") {
  const Scratch folder;
  folder.write("a", bytes({10, 128, 20, 128, 30, 128, 40, 128}));
  folder.write("b", bytes({10, 128, 25, 128, 30, 131, 40, 128}));
  CHECK(shell(folder, "rowflow compare a b --format yuy2 --size 4x1 --diff d.png").status == 1);
  CHECK(levels_of(folder.load("d.png")) == Levels{0, 5, 3, 3});
  folder.write("c", bytes({1, 2, 3, 4, 128, 128}));
  folder.write("d", bytes({1, 2, 3, 14, 128, 130}));
  CHECK(shell(folder, "rowflow compare c d --format nv12 --size 2x2 --diff e.png").status == 1);
  CHECK(levels_of(folder.load("e.png")) == Levels{2, 2, 2, 10});

  folder.write("a.pgm", "P5 4 2 255\n" + folder.read("a"));
  CHECK(shell(folder, "rowflow compare a a.pgm --format gray8 --size 4x2").status == 0);
  CHECK_THAT(shell(folder, "rowflow compare a c --format gray8 --size 4x2").err,
             mentions("it has 6 bytes"));
}

} // namespace
} // namespace rowflow::test
