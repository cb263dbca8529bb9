// What `lut` and `palette` make of each form of table.

#include "common/text.hpp"
#include "resources/archives.hpp"
#include "resources/files.hpp"
#include "resources/table_meaning.hpp"
#include "sdk/checks.hpp"

#include <functional>

namespace rowflow::test {
namespace {

const std::string kLift =
    "TITLE \"Lifted # 1\"\n# A comment\nLUT_1D_SIZE 5\n\n0.0 0.0 0.0\n0.4 0.4 0.4\n"
    "0.65 0.65 0.65\n0.85 0.85 0.85\n1.0\t1.0 1.0\n";

std::string table_lines(int count, const std::function<std::string(int)>& line) {
  std::string text;
  for (int i = 0; i < count; ++i) {
    text += line(i) + '\n';
  }
  return text;
}

Samples through(const std::string& op, const std::string& file, const Samples& samples,
                ImageInfo info = {}, const std::string& name = "a.txt") {
  info.width = samples.size();
  info.height = 1;
  return filtered(reference_device(), chain_reading(op + '(' + name + ')', {{name, file}}),
                  make_image(info, samples));
}

ImageInfo gray_frame(Format format, ColorRange range, int bits = 0) {
  ImageInfo info{format};
  info.range = range;
  info.bits = bits;
  return info;
}

TEST_CASE("a table from 0 to 1 runs from the frame's black to its white") {
  const std::string file =
      GENERATE(as<std::string>(), kLift, "0 0.4 0.65 0.85 1",
               "in,out\n0,0\n0.25,0.4\n0.5,0.65\n0.75,0.85\n1,1", "0 0\n1 0.4\n2 0.65\n3 0.85\n4 1",
               "0 0 0\n.4 .4 .4\n.65 .65 .65\n.85 .85 .85\n1 1 1",
               npy_of<double>("(5,)", {0, 0.4, 0.65, 0.85, 1}));
  CAPTURE(file);
  // A fifth of the way is 0.32, and three fifths 0.73.
  CHECK(through("lut", file, {0, 51, 153, 255}) == Samples{0, 82, 186, 255});
  CHECK(through("lut", file, {0, 13107, 65535}, {Format::gray16}) == Samples{0, 20971, 65535});
  CHECK(through("lut", file, {0, 16, 89, 235, 255},
                gray_frame(Format::gray8, ColorRange::limited)) == Samples{16, 16, 122, 235, 235});
  CHECK(through("lut", file, {4096, 18112, 60160},
                gray_frame(Format::gray16, ColorRange::limited)) == Samples{4096, 26522, 60160});
  CHECK(through("lut", file, {0, 341, 1023}, gray_frame(Format::gray16, ColorRange::full, 10)) ==
        Samples{0, 494, 1023});
}

TEST_CASE("whole numbers name stored values, whatever the range") {
  const ImageInfo limited = gray_frame(Format::gray8, ColorRange::limited);
  const auto falling = [](int i) { return detail::concat(255 - i); };
  CHECK(through("lut", table_lines(256, falling), {0, 16, 255}, limited) == Samples{255, 239, 0});
  CHECK(through("lut", table_lines(256, [](int i) { return i < 99 ? "0.0" : "1.0"; }), {98, 99},
                limited) == Samples{0, 1});
  CHECK(through("lut", table_lines(1024, [](int i) { return detail::concat(1023 - i); }), {0, 1023},
                gray_frame(Format::gray16, ColorRange::full, 10)) == Samples{1023, 0});
  for (const int per_line : {2, 4, 16}) {
    std::string text;
    for (int i = 0; i < 256; ++i) {
      text += detail::concat(i * i / 255, (i + 1) % per_line == 0 ? '\n' : ' ');
    }
    CHECK(through("lut", text, {100, 255}) == Samples{39, 255});
  }
}

TEST_CASE("lines of index and value are interpolated") {
  const auto pairs = [](int count, int first, int step, const char* gap) {
    return table_lines(
        count, [=](int i) { return detail::concat(first + i * step, gap, 255 - i * step); });
  };
  for (const std::string& file :
       {pairs(128, 0, 2, " "), pairs(256, 0, 1, ","), pairs(256, 1, 1, "\t"),
        std::string("value,index\n255,0\n0,255"), "Input;Output\n" + pairs(2, 0, 255, ";")}) {
    CAPTURE(file.substr(0, 40));
    CHECK(through("lut", file, {0, 1, 101, 254}) == Samples{255, 254, 154, 1});
  }
  CHECK(filtered(reference_device(), "lut([0 0; 100 200; 255 255])", {Format::gray8, 2, 1},
                 {25, 131}) == Samples{50, 211});
  CHECK_REFUSED(through("lut", pairs(128, 0, 1, " "), {0}), invalid_chain, "runs from 0 to 127");
  CHECK_REFUSED(through("lut", pairs(256, 0, 1, " "), {0}, {Format::gray16}), invalid_chain,
                "from 0 to 65535");
  const std::string either =
      table_lines(128, [](int i) { return detail::concat(2 * i, ' ', 2 * i + 1); });
  CHECK_REFUSED(through("lut", either, {0}), invalid_chain, "an index and a value, or two entries");
  CHECK(through("lut", "index value\n" + either, {7}) == Samples{8});
  CHECK_REFUSED(through("lut", "0 0\n200 9\n100 5\n255 9", {0}), invalid_chain,
                "an index that rises");
  CHECK_REFUSED(through("lut", "0 0\n0.5\n1 1", {0}), invalid_chain, "some have fewer");
  CHECK_REFUSED(Chain::parse("lut([0 0; 0.5; 1 1])").output_info({Format::gray8, 1, 1}),
                invalid_chain, "some have fewer");
  CHECK_REFUSED(through("lut", "0 0\n255 300", {0}), invalid_chain, "entry for 255 is 300");
}

TEST_CASE("a .cube file's domain is heeded") {
  for (const char* domain :
       {"DOMAIN_MIN 0.2 0.2 0.2\nDOMAIN_MAX 0.6 0.6 0.6", "LUT_1D_INPUT_RANGE 0.2 0.6"}) {
    CHECK(through("lut", detail::concat("LUT_1D_SIZE 2\n", domain, "\n0 0 0\n0.8 0.8 0.8"),
                  {0, 51, 102, 255}) == Samples{0, 0, 102, 204});
  }
}

TEST_CASE("curves that differ, and a cube, give a table of colours") {
  const auto colors_in = [](const std::string& file) {
    return std::get<detail::ColorTable>(
        detail::look_up_table(detail::parse_table_file(file), {16, 235, 255}));
  };
  const detail::ColorTable cube =
      colors_in("LUT_3D_SIZE 2\nDOMAIN_MAX 1 2 4\n" + table_lines(8, [](int i) {
                  return detail::concat(i % 2, ' ', i / 2 % 2, ' ', i < 4 ? 0 : 1.5);
                }));
  CHECK(cube.is_cube);
  CHECK(cube.size == 2);
  CHECK(cube.domain_max == std::array<double, 3>{1, 2, 4});
  CHECK(cube.entries.at(5) == std::array<float, 3>{1, 0, 1.5});

  const detail::ColorTable curves = colors_in(
      "B,G,R\n" + table_lines(256, [](int i) { return detail::concat("0,", 255 - i, ',', i); }));
  CHECK_FALSE(curves.is_cube);
  CHECK(curves.size == 256);
  CHECK(curves.entries.at(51) == std::array<float, 3>{0.2F, 0.8F, 0});
  CHECK(colors_in("LUT_1D_SIZE 2\n0 0 0\n1 0.5 1").entries.at(1)[1] == 0.5);
}

TEST_CASE("a damaged .cube file is refused") {
  const std::pair<const char*, const char*> cases[] = {
      {"LUT_3D_SIZE 2\n0 0 0", "needs 8 lines"},
      {"LUT_3D_SIZE 257", "from 2 to 256"},
      {"LUT_1D_SIZE 1\n0 0 0", "from 2 to 65536"},
      {"LUT_1D_SIZE 2\n0 0 0\n1 1", "line 3: there are 2 numbers"},
      {"LUT_1D_SIZE 2\n0 0 0\n0,5 1 1", "line 3: '0,5'"},
      {"LUT_1D_SIZE 2\n0 0 0\n1e39 1 1", "line 3: '1e39'"},
      {"LUT_1D_SIZE 2\nLUT_3D_SIZE 2", "second table"},
      {"LUT_1D_SIZE 2\nLUT_IN_VIDEO_RANGE", "'LUT_IN_VIDEO_RANGE'"},
      {"LUT_1D_SIZE 2\nDOMAIN_MAX 1 0 1\n0 0 0\n1 1 1", "minimum must be below"},
      {"DOMAIN_MAX 1 1 1", "no LUT_1D_SIZE"}};
  for (const auto& damaged : cases) {
    CHECK_REFUSED(detail::parse_table_file(damaged.first), file, damaged.second);
  }
}

TEST_CASE("a palette is read from each form of file") {
  const auto rows = [](const char* gap, bool has_index) {
    return table_lines(256, [=](int i) {
      return detail::concat(has_index ? detail::concat(i, gap) : "", 255 - i, gap, i, gap, 51);
    });
  };
  std::string planes(768, 51);
  std::string triples(768, 51);
  for (int i = 0; i < 256; ++i) {
    planes[i] = triples[3 * i] = static_cast<char>(255 - i);
    planes[256 + i] = triples[3 * i + 1] = static_cast<char>(i);
  }
  const Samples wanted{255, 0, 51, 155, 100, 51, 0, 255, 51};
  const std::string forms[] = {
      "Index\tRed\tGreen\tBlue\n" + rows("\t", true),
      rows(" ", true),
      rows(" ", false),
      "\"r\",\"g\",\"b\"\r\n" + rows(",", false),
      "My colours\n\nR;G;B\n" + rows(";", false),
      planes,
      std::string("ICOL\0\0\1\0", 8) + std::string(24, '\0') + planes,
      "#ff0033\n#00FF33\n",
      "blue,green,red\n51,0,255\n51,255,0",
      "[[1, 0, 0.2, 1], [0, 1, 0.2, 1]]",
      "scalar,RGB_r,RGB_g,RGB_b\n0.0,255,0,51\n0.2,204,51,51\n1.0,0,255,51",
      "LUT_1D_SIZE 2\n1 0 0.2\n0 1 0.2",
      npy_of<float>("(2, 3)", {1, 0, 0.2F, 0, 1, 0.2F})};
  for (const std::string& form : forms) {
    CAPTURE(form.substr(0, 40));
    CHECK(through("palette", form, {0, 100, 255}) == wanted);
  }
  CHECK(through("palette", triples, {0, 100, 255}, {}, "a.ACT") == wanted);
  CHECK(through("palette", planes, {16, 102, 235},
                gray_frame(Format::gray8, ColorRange::limited)) == wanted);
  CHECK(through("palette", planes, {0, 401, 1023},
                gray_frame(Format::gray16, ColorRange::full, 10)) == wanted);
}

TEST_CASE("what is no palette is refused") {
  CHECK_REFUSED(through("palette", "1\n2\n3", {0}), invalid_chain, "lines of red, green and blue");
  CHECK_REFUSED(through("palette", "index,r,g\n0,0,0\n1,9,9", {0}), invalid_chain,
                "red, green and blue");
  CHECK_REFUSED(through("palette", "0 0 0\n9 256 9", {0}), invalid_chain, "has 256");
  CHECK_REFUSED(
      through("palette", "LUT_3D_SIZE 2\n" + table_lines(8, [](int) { return "0 0 0"; }), {0}),
      invalid_chain, "it is for lut");
  CHECK_REFUSED(Chain::parse("palette(ember)"), invalid_chain, "or a file's name");
}

} // namespace
} // namespace rowflow::test
