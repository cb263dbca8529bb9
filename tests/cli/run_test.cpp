#include "cli/command.hpp"
#include "support/catch.hpp"
#include "support/gpu.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <sstream>

namespace rowflow::test {
namespace {

using nlohmann::json;

constexpr const char* kEdges = "rowflow run 'gray | blur | sobel | threshold(40)' photo.jpg ";

/// Dark on the left and light on the right, with a little noise.
void write_photo(const Scratch& folder) {
  const ImageInfo info{Format::rgb, 301, 225};
  Levels levels = levels_of(noise_image(info));
  for (std::size_t i = 0; i < levels.size(); ++i) {
    levels[i] = levels[i] % 4 + (i / 3 % info.width < 150 ? 20 : 220);
  }
  folder.write("photo.jpg", encode(image_of(info, levels), ".jpg"));
}

void check_edges(const Image& edges) {
  REQUIRE(shape_of(edges) == "301x225 gray8");
  Levels row(301);
  std::fill(row.begin() + 148, row.begin() + 152, 255);
  CHECK(levels_of(region(edges.view(), {0, 100, 301, 1})) == row);
}

TEST_CASE("run finds the edges of a photograph on any machine") {
  const Scratch folder;
  write_photo(folder);
  const Result result = shell(folder, std::string(kEdges) + "edges.png --verify --time");
  CAPTURE(result.err);
  REQUIRE(result.status == 0);
  CHECK_THAT(result.out, mentions("photo.jpg -> edges.png: 301x225 gray8 on ") &&
                             mentions("verified") && mentions("  run ") && mentions(" ms"));
  CHECK(folder.names() == Names{"edges.png", "photo.jpg"});
  check_edges(folder.load("edges.png"));
}

TEST_CASE("run finds the edges of a photograph in one launch with no copy", "[gpu]") {
  if (!open_gpu()) {
    return;
  }
  const Scratch folder;
  write_photo(folder);
  const Result result = shell(folder, std::string(kEdges) + "edges.png --verify --time");
  CAPTURE(result.err);
  REQUIRE(result.status == 0);
  CHECK_THAT(result.out, mentions(" on cuda (") && mentions("verified: equal to the reference") &&
                             mentions("1 launch, 0 copies"));
  check_edges(folder.load("edges.png"));
  CHECK(shell(folder, std::string(kEdges) + "cpu.png --backend reference").status == 0);
  CHECK(shell(folder, "rowflow compare edges.png cpu.png").status == 0);
}

TEST_CASE("every format that files load as is verified on the GPU", "[gpu]") {
  if (!open_gpu()) {
    return;
  }
  const Scratch folder;
  for (const Format format :
       {Format::gray8, Format::gray16, Format::rgb, Format::rgb48, Format::rgba, Format::rgba64}) {
    folder.write(std::string(to_string(format)) + ".png",
                 encode(noise_image({format, 33, 17}), ".png"));
  }
  const Result result =
      shell(folder, "rowflow run 'blur | histogram' *.png --out-dir out --backend cuda --verify");
  CAPTURE(result.err);
  CHECK(result.status == 0);
  CHECK(folder.names("out").size() == 6);
}

TEST_CASE("run prints the result's size and statistics as one line of JSON") {
  const Scratch folder;
  folder.write("a.ppm", "P3 3 1 255  0 0 255  0 255 255  9 9 9");
  const Result result = shell(folder, "rowflow run 'crop(0, 0, 2, 1) | histogram(2) | gray | "
                                      "histogram(1, name=Größe)' a.ppm --json --backend reference");
  CHECK(result.status == 0);
  CHECK(std::count(result.out.begin(), result.out.end(), '\n') == 1);
  CHECK(json::parse(result.out) == json::parse(R"({
    "input": "a.ppm", "width": 2, "height": 1, "format": "gray8", "backend": "reference",
    "statistics": {"histogram": [[2, 0], [1, 1], [0, 2]], "Größe": [[2]]}})"));
  CHECK(folder.names() == Names{"a.ppm"});
}

TEST_CASE("JSON stays valid with every option and a name that is not UTF-8") {
  const Scratch folder;
  folder.write("caf\xE9 \"1\".pgm", kSmallPgm);
  const json line = json::parse(
      shell(folder, "rowflow run histogram\\(1\\) *.pgm b.png --json --time --verify").out);
  CHECK(line.at("input") == "caf\uFFFD \"1\".pgm");
  CHECK(line.at("output") == "b.png");
  CHECK(line.at("verified") == true);
  CHECK(line.at("time").at("runs").get<int>() >= 1);
  CHECK(line.at("statistics").dump() == R"({"histogram":[[8]]})");
}

TEST_CASE("the cpu back end takes a number of threads, and refuses a wrong one") {
  const Scratch folder;
  folder.write("a.pgm", kSmallPgm);
  CHECK_THAT(shell(folder, "rowflow run blur a.pgm --backend cpu --threads 1 --verify").out,
             mentions(" on cpu (") && mentions(", 1 thread)") && mentions("byte for byte"));
  CHECK_THAT(
      shell(
          folder,
          "printf abcd | rowflow stream measure --format gray8 --width 2 --backend cpu --threads 1")
          .err,
      mentions(", 1 thread)"));
  for (const std::string threads : {"-1", "1025", "two", "1.5"}) {
    const Result wrong = shell(folder, "rowflow run blur a.pgm --threads " + threads);
    CHECK(wrong.status == 2);
    CHECK_THAT(wrong.err, mentions("--threads"));
  }
}

TEST_CASE("a histogram is a bar chart that fits a terminal") {
  const Scratch folder;
  folder.write("a.pgm", kSmallPgm);
  CHECK_THAT(shell(folder, "rowflow run histogram a.pgm").out,
             mentions(" 0-15      4 " + std::string(58, '#') + '\n') &&
                 mentions(" 16-31      0\n") &&
                 mentions(" 240-255      2 " + std::string(29, '#') + '\n'));

  folder.write("b.png", encode(noise_image({Format::rgb48, 64, 64}), ".png"));
  const std::string chart = shell(folder, "rowflow run 'histogram(65535)' b.png | tail -n +2").out;
  CHECK_THAT(chart, mentions("blue") && mentions("61440-65534"));
  std::istringstream lines(chart);
  for (std::string line; std::getline(lines, line);) {
    CHECK(line.size() < 80);
  }
}

TEST_CASE("a plot draws each histogram's bars to scale") {
  const Scratch folder;
  folder.write("a.pgm", kSmallPgm);
  REQUIRE(shell(folder, "rowflow run 'histogram(4) | histogram(65536, name=fine, saturate=1)' "
                        "a.pgm --plot plot.png")
              .status == 0);
  const Image plot = folder.load("plot.png");
  REQUIRE(shape_of(plot) == "632x496 rgb");
  const auto bar_height = [&](int bin) {
    const Levels column = levels_of(region(plot.view(), {160 + 128 * bin, 24, 1, 200}));
    return static_cast<int>(std::count(column.begin(), column.end(), 200) / 3);
  };
  CHECK(Levels{bar_height(0), bar_height(1), bar_height(2), bar_height(3)} ==
        Levels{200, 100, 0, 100});
}

TEST_CASE("a plot has the same labels on a machine with no fonts") {
  const Scratch folder;
  folder.write("a.pgm", kSmallPgm);
  folder.write("none.conf", "<fontconfig/>");
  REQUIRE(shell(folder, "rowflow run histogram a.pgm --plot a.png && "
                        "FONTCONFIG_FILE=$PWD/none.conf rowflow run histogram a.pgm --plot b.png")
              .status == 0);
  const Image plot = folder.load("b.png");
  CHECK((levels_of(plot) == levels_of(folder.load("a.png"))));
  for (const Rect& label : {Rect{0, 20, 92, 20}, Rect{590, 230, 42, 18}}) {
    const Levels levels = levels_of(region(plot.view(), label));
    CHECK(*std::max_element(levels.begin(), levels.end()) > 150);
  }
}

TEST_CASE("a chain and a table can each come from a pipe") {
  const Scratch folder;
  folder.write("a.pgm", kSmallPgm);
  REQUIRE(shell(folder, "echo invert | rowflow run @/dev/stdin a.pgm b.pgm && "
                        "seq 255 -1 0 | rowflow run 'lut(/dev/stdin)' a.pgm c.pgm")
              .status == 0);
  CHECK(folder.read("b.pgm") == folder.read("c.pgm"));
}

TEST_CASE("a chain can come from a file and an image from a pipe") {
  const Scratch folder;
  folder.write("my chain.txt", "# Brighter\r\ngain(1.5)\r\n| invert\r\n");
  folder.write("a.png", encode(decode(kSmallPgm), ".png"));
  CHECK(shell(folder, "cat a.png | rowflow run '@my chain.txt' /dev/stdin b.pgm").status == 0);
  CHECK(levels_of(folder.load("b.pgm")) == Levels{255, 240, 105, 0, 255, 240, 105, 0});

  const Result cut = shell(folder, "head -c 50 a.png | rowflow run '' /dev/stdin c.pgm");
  CHECK(cut.status == 1);
  CHECK_THAT(cut.err, mentions("truncated"));
}

TEST_CASE("with no GPU auto says why it uses the CPU") {
  const Scratch folder;
  folder.write("a.pgm", kSmallPgm);
  const Result result = shell(folder, "CUDA_VISIBLE_DEVICES= rowflow run blur a.pgm b.png");
  CHECK(result.status == 0);
  CHECK_THAT(result.out, mentions("on cpu ("));
  CHECK_THAT(result.err, mentions("using the CPU: "));
}

TEST_CASE("a run that fails names the cause and changes no file") {
  struct Case {
    const char* command;
    int status;
    const char* cause;
  };
  const Case cases[] = {
      {"rowflow run 'gray | blurr' a.pgm out.png", 2, "Did you mean 'blur'?"},
      {"rowflow run 'threshold(' a.pgm out.png", 2, "column"},
      {"rowflow run blur a.pgm out.png --backend tpu", 2, "'tpu'"},
      {"rowflow run blur a.pgm out.png --fast", 2, "--fast"},
      {"rowflow run blur", 2, "required"},
      {"rowflow run blur a.pgm ''", 2, "empty"},
      {"rowflow run blur a.pgm old.png cut.pgm", 2, "--out-dir"},
      {"rowflow run blur a.pgm cut.pgm -o old.png", 2, "--out-dir"},
      {"rowflow run blur a.pgm -o old.png --out-dir out", 2, "excludes"},
      {"rowflow run blur a.pgm -o ''", 2, "empty"},
      {"rowflow run tensor a.pgm -o old.png", 2, "ends in .npy"},
      {"rowflow run histogram a.pgm -o old.png --plot ./old.png", 2, "both"},
      {"rowflow run blur a.pgm out.png --plot plot.png", 2,
       "Put histogram or profile in the chain"},
      {"rowflow run histogram a.pgm out.png --plot plot.svg", 2, "ends in .png"},
      {"rowflow run histogram a.pgm out.png --plot ./out.png", 2, "both"},
      {"rowflow run histogram a.pgm --out-dir out --plot plot.png", 2, "excludes"},
      {"rowflow run histogram a.pgm out.png --plot none/plot.png", 1, "none/plot.png"},
      {"rowflow run histogram a.pgm out.gif --plot plot.png", 1, "must end in .png"},
      {"rowflow run @none.txt a.pgm out.png", 1, "none.txt"},
      {"rowflow run blur none.pgm -o old.png", 1, "'none.pgm': No such file"},
      {"rowflow run blur cut.pgm -o old.png --json", 1, "'cut.pgm': the file is truncated"},
      {"rowflow run blur old.png out.png", 1, "not a JPEG, PNG, TIFF"},
      {"rowflow run 'crop(0, 0, 5, 5)' a.pgm -o old.png", 1, "4x2"},
      {"rowflow run blur a.pgm ./a.pgm", 1, "it is the input"},
      {"CUDA_VISIBLE_DEVICES= rowflow run blur a.pgm out.png --backend cuda", 1,
       "the cuda back end cannot run: "},
      {"CUDA_VISIBLE_DEVICES= rowflow run blur a.pgm --out-dir out --backend cuda", 1, "cuda"},
  };
  const Scratch folder;
  folder.write("a.pgm", kSmallPgm);
  folder.write("cut.pgm", "P5 4 4 255\nAB");
  folder.write("old.png", "older");
  for (const Case& failing : cases) {
    CAPTURE(failing.command);
    const Result result = shell(folder, failing.command);
    CHECK(result.status == failing.status);
    CHECK_THAT(result.err, mentions(failing.cause));
    CHECK(result.out.empty());
    CHECK(folder.names() == Names{"a.pgm", "cut.pgm", "old.png"});
    CHECK(folder.read("a.pgm") == kSmallPgm);
    CHECK(folder.read("old.png") == "older");
  }
}

} // namespace
} // namespace rowflow::test
