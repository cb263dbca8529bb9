// Chains that end with `tensor`, and their .npy files.

#include "cli/command.hpp"
#include "support/catch.hpp"
#include "support/gpu.hpp"
#include "support/npy.hpp"

#include <nlohmann/json.hpp>

#include <cmath>
#include <cstring>

namespace rowflow::test {
namespace {

using nlohmann::json;

/// 3x2, with samples that count up in steps of 10.
constexpr const char* kRamp =
    "P3 3 2 255 0 10 20 30 40 50 60 70 80 90 100 110 120 130 140 150 160 170";

template <class Element> std::vector<Element> elements_of(const std::string& file) {
  REQUIRE(file.size() > kNpyHeaderBytes);
  REQUIRE((file.size() - kNpyHeaderBytes) % sizeof(Element) == 0);
  std::vector<Element> elements((file.size() - kNpyHeaderBytes) / sizeof(Element));
  std::memcpy(elements.data(), &file[kNpyHeaderBytes], file.size() - kNpyHeaderBytes);
  return elements;
}

Levels as_levels(const std::vector<float>& elements) {
  Levels levels;
  for (const float element : elements) {
    levels.push_back(std::lround(element * 255));
  }
  return levels;
}

void check_tensors(const std::string& backend) {
  const Scratch folder;
  folder.write("ramp.ppm", kRamp);
  folder.write("bits.pgm", "P2 3 1 255 0 255 51");
  const auto run = [&](const std::string& chain, const std::string& input) {
    const Result result = shell(folder, "rowflow run '" + chain + "' " + input +
                                            " -o out.NPY --verify --backend " + backend);
    CAPTURE(result.err);
    REQUIRE(result.status == 0);
    return folder.read("out.NPY");
  };

  const std::string planar = run("tensor", "ramp.ppm");
  CHECK(planar.substr(0, kNpyHeaderBytes) == npy_header("<f4", "(1, 3, 2, 3)"));
  CHECK(as_levels(elements_of<float>(planar)) ==
        Levels{0, 30, 60, 90, 120, 150, 10, 40, 70, 100, 130, 160, 20, 50, 80, 110, 140, 170});

  const std::string interleaved = run("crop(0, 0, 1, 2) | tensor(layout=hwc)", "ramp.ppm");
  CHECK(interleaved.substr(0, kNpyHeaderBytes) == npy_header("<f4", "(1, 2, 1, 3)"));
  CHECK(as_levels(elements_of<float>(interleaved)) == Levels{0, 10, 20, 90, 100, 110});

  const std::string halves = run("tensor(0.5, 0.5, type=f16)", "bits.pgm");
  CHECK(halves.substr(0, kNpyHeaderBytes) == npy_header("<f2", "(1, 1, 1, 3)"));
  CHECK(elements_of<std::uint16_t>(halves) == std::vector<std::uint16_t>{0xbc00, 0x3c00, 0xb8cd});
  CHECK(folder.names() == Names{"bits.pgm", "out.NPY", "ramp.ppm"});
}

TEST_CASE("a tensor is saved as NumPy would save it") {
  check_tensors(GENERATE("reference", "cpu"));
}

TEST_CASE("a tensor from the GPU is saved as NumPy would save it", "[gpu]") {
  if (open_gpu()) {
    check_tensors("cuda");
  }
}

TEST_CASE("a tensor's shape and its letterbox are in the text and the JSON") {
  const Scratch folder;
  folder.write("ramp.ppm", kRamp);
  const std::string command = "rowflow run 'resize(6, 8, fit=letterbox) | tensor' ramp.ppm";
  CHECK_THAT(shell(folder, command).out,
             mentions("(no output file): (1, 3, 8, 6) float32 tensor on ") &&
                 mentions("  letterbox:\n      scale_x               2\n") &&
                 mentions("     offset_y               2\n"));

  const json line = json::parse(shell(folder, command + " a.npy --json").out);
  CHECK(line["output"] == "a.npy");
  CHECK(line["format"] == "tensor");
  CHECK(line["width"] == 6);
  CHECK(line["height"] == 8);
  CHECK(line["tensor"] == json::parse(R"({"shape":[1,3,8,6],"layout":"chw","type":"float32"})"));
  CHECK(line["statistics"]["letterbox"] ==
        json::parse(R"({"scale_x":[2],"scale_y":[2],"offset_x":[0],"offset_y":[2]})"));
}

TEST_CASE("a batch of tensors is a .npy file for each input") {
  const Scratch folder;
  folder.write("a.ppm", kRamp);
  folder.write("b.pgm", kSmallPgm);
  CHECK(shell(folder, "rowflow run tensor a.ppm b.pgm --out-dir out --verify").status == 0);
  REQUIRE(folder.names("out") == Names{"a.npy", "b.npy"});
  CHECK(folder.read("out/a.npy").substr(0, kNpyHeaderBytes) == npy_header("<f4", "(1, 3, 2, 3)"));
  CHECK(as_levels(elements_of<float>(folder.read("out/b.npy"))) ==
        Levels{0, 10, 100, 255, 0, 10, 100, 255});
}

TEST_CASE("a tensor goes only in a .npy file") {
  const auto [arguments, reason] = GENERATE(table<std::string, std::string>({
      {"tensor in.pgm out.png", "ends in .npy"},
      {"'tensor(type=f16)' in.pgm out.pgm", "ends in .npy"},
  }));
  const Scratch folder;
  folder.write("in.pgm", kSmallPgm);
  const Result result = shell(folder, "rowflow run " + arguments);
  CHECK(result.status == 2);
  CHECK_THAT(result.err, mentions(reason));
  CHECK(folder.names() == Names{"in.pgm"});
}

TEST_CASE("a .npy file appears whole or not at all") {
  const Scratch folder;
  folder.write("in.pgm", kSmallPgm);
  folder.write("out.npy", "older");
  const std::string command = "rowflow run 'resize(256, 256) | tensor' in.pgm --backend cpu -o ";

  SECTION("when there is no room for it") {
    const Result result = shell(folder, "trap '' XFSZ; ulimit -f 8; " + command + "out.npy");
    CHECK(result.status == 1);
    CHECK_THAT(result.err, mentions("cannot write 'out.npy'"));
    CHECK(folder.read("out.npy") == "older");
    CHECK(folder.names() == Names{"in.pgm", "out.npy"});
  }
  SECTION("through a link, which stays one") {
    CHECK(shell(folder, "ln -s out.npy link.npy && " + command + "link.npy && test -L link.npy")
              .status == 0);
    CHECK(folder.read("out.npy").size() == kNpyHeaderBytes + 256 * 256 * sizeof(float));
  }
  SECTION("and never in place of a pipe") {
    const Result result = shell(folder, "mkfifo pipe.npy && " + command + "pipe.npy");
    CHECK(result.status == 1);
    CHECK_THAT(result.err, mentions("not a regular file"));
  }
}

} // namespace
} // namespace rowflow::test
