#include "resources/files.hpp"
#include "sdk/checks.hpp"
#include "support/compiler.hpp"
#include "support/decimal_comma.hpp"
#include "support/random_chain.hpp"
#include "support/resources.hpp"

#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace rowflow::test {
namespace {

std::string printed(std::string_view text) { return Chain::parse(text).to_string(); }

std::string error_in(std::string_view text) {
  return refusal([&] { Chain::parse(text); }, ErrorCode::invalid_chain);
}

std::string repeated(const std::string& stage, int count) {
  std::string text = stage;
  while (--count > 0) {
    text += " | " + stage;
  }
  return text;
}

class ChainFile {
public:
  explicit ChainFile(const std::string& contents) {
    std::ofstream(path_, std::ios::binary) << contents;
  }
  ChainFile(const ChainFile&) = delete;
  ChainFile& operator=(const ChainFile&) = delete;
  ~ChainFile() { std::filesystem::remove(path_); }

  [[nodiscard]] std::string path() const { return path_; }
  [[nodiscard]] std::string reference() const { return '@' + path(); }

private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("rowflow chain é " + std::to_string(getpid()));
};

} // namespace

TEST_CASE("spelling makes no difference to a chain") {
  for (const char* text :
       {"sobel_left(border=reflect) | threshold(40)", "sobel_left(reflect)|threshold(level=40)",
        "  SOBEL-Left ( Border = REFLECT )\t|\r\n Threshold ( +4e1 , invert=False )  \n",
        "# edges | blur\nsobel_left(reflect) # it's (left\n| threshold(40.0) #",
        "sobel_left('reflect')\u00A0|\u00A0threshold(040)"}) {
    CHECK(printed(text) == "sobel_left(border=reflect) | threshold(40)");
  }
  CHECK(printed("blur()") == "blur");
  CHECK(printed("crop(height=4, width=3, y=2, x=1)") == "crop(1, 2, 3, 4)");
  for (const char* region : {"[1 2 3 4]", "[1,2,3,4]", "[ 1, 2  3 ,4; ]"}) {
    CHECK(printed(std::string("histogram(region=") + region + ')') ==
          "histogram(region=[1 2 3 4])");
  }
}

TEST_CASE("an empty chain is copy") {
  for (const char* text : {"", " \n", "# nothing"}) {
    CHECK(printed(text) == "copy");
    CHECK(Chain::parse(text).size() == 1);
  }
}

TEST_CASE("a chain prints back to text that parses to the same chain") {
  for (const char* text :
       {"gain(0.1, offset=-1e-07)", "gain(0.30000000000000004)", "add(1000000)",
        "histogram(bins=64, low=-5, high=300, saturate=4294967295, name=Left-1, region=[0 0 8 8])",
        "histogram(name='it''s | (a) # b')", "histogram(name=größe)", "histogram(name=007)",
        "histogram(name='no\u00A0break')", "histogram(name='\uFEFF')"}) {
    CHECK(printed(text) == text);
  }
  Random random(1);
  for (const Format format : {Format::gray8, Format::gray16, Format::grayf32}) {
    const Image image = make_image({format, 40, 30}, Content::mixed, random);
    for (int i = 0; i < 10; ++i) {
      const std::string text =
          fit_pattern(random_pattern({6}, format, random), image.info(), random);
      CAPTURE(text);
      CHECK(printed(printed(text)) == printed(text));
      CHECK(differences(run_reference(printed(text), image), run_reference(text, image)) ==
            kNoFault);
    }
  }
}

TEST_CASE("a chain error shows its line and points at its column") {
  CHECK(error_in("blur | sobl | threshold(40)") ==
        "chain, column 8: unknown operator 'sobl'. Did you mean 'sobel'?\n"
        "  blur | sobl | threshold(40)\n"
        "         ^");
  CHECK(error_in("blur |\r\n\tbox(4)\r\n| invert") ==
        "chain, line 2, column 6: the size of box must be an odd integer from 1 to 127, not 4.\n"
        "   box(4)\n"
        "       ^");
  CHECK_THAT(error_in("histogram(name=größe) | x"), mentions("column 25:"));

  const std::string long_line =
      error_in(repeated("blur", 30) + " | nope | " + repeated("blur", 30));
  CHECK_THAT(long_line, mentions("column 211:"));
  CHECK(long_line.size() < 300);
}

TEST_CASE("a chain error names the cause") {
  const std::vector<std::pair<const char*, const char*>> mistakes{
      {"treshold(4)", "column 1: unknown operator 'treshold'. Did you mean 'threshold'?"},
      {"grey", "Did you mean 'gray'?"},
      {"grayscale", "Did you mean 'gray'?"},
      {"edges.chain", "To read that file, write @edges.chain"},
      {"hist", "Did you mean 'histogram'?"},
      {"xyzzy", "`rowflow ops` lists the operators"},
      {"sobel(nrom=l1)", "column 7: unknown parameter 'nrom'. Did you mean 'norm'?"},
      {"blur(reflct)", "replicate, reflect or blank, not reflct. Did you mean 'reflect'?"},
      {"threshold", "threshold needs its level, as in threshold(40)"},
      {"invert(1)", "column 8: too many arguments. invert takes no arguments"},
      {"threshold(4, level=5)", "column 14: level is given twice"},
      {"gain(offset=1, 2)", "column 16: arguments with no name must come before named ones"},
      {"box(3.5)", "column 5: the size of box must be an odd integer"},
      {"gaussian(33)", "from 1 to 31, not 33"},
      {"box(129)", "from 1 to 127, not 129"},
      {"crop(0.5, 0, 1, 1)", "must be an integer"},
      {"histogram(65537)", "from 1 to 65536"},
      {"threshold(4,5)", "must be true or false, not 5"},
      {"add(0x10)", "must be a number"},
      {"add(nan)", "must be a number"},
      {"add(1e999)", "must be a number"},
      {"add(1.2.3)", "must be a number"},
      {"add([1])", "must be a number"},
      {"histogram(region=[0 0 0 1])", "[x y width height]"},
      {"histogram(region=[0 0; 1 1])", "[x y width height]"},
      {"histogram(region=[0 a])", "column 21: 'a' is not a decimal number"},
      {"histogram(region=[0 0 1 1)", "column 26: expected a number, ';' or ']'"},
      {"histogram(name='')", "must be text"},
      {"histogram(name='a)", "column 16: this quote is never closed"},
      {"histogram(name=\"a\")", "Text takes single quotes"},
      {"histogram | histogram", "column 13: two statistics are named 'histogram'"},
      {"blur sobel", "column 6: expected '|' between stages"},
      {"blur ! sobel", "column 6: expected '|' between stages"},
      {"blur || sobel", "column 7: expected an operator"},
      {"blur | ", "column 7: expected an operator, but the chain ends here"},
      {"box(3", "column 6: expected ',' or ')', but the chain ends here"},
      {"box(3,)", "column 7: expected a value"},
      {"box(", "expected a value, but the chain ends here"}};
  for (const auto& mistake : mistakes) {
    CHECK_THAT(error_in(mistake.first), mentions(mistake.second));
  }
}

TEST_CASE("damaged chain text is parsed or refused") {
  const std::string whole = "gray | box(5, border=blank) # é\n| histogram(4, name='a''b', "
                            "region=[1, 2 3 4;]) | add(-1e1)";
  const std::string_view bytes("|(),=[];#'\" \n\r\0\xC2\xA0\xEF-.e1", 22);
  Random random(1);
  for (int i = 0; i < 3000; ++i) {
    std::string text = whole.substr(0, random.between(1, 2 * static_cast<int>(whole.size())));
    for (int edits = random.between(0, 2); edits > 0; --edits) {
      text.replace(random.between(0, static_cast<int>(text.size()) - 1), random.between(0, 3), 1,
                   random.pick(bytes));
    }
    CAPTURE(text);
    const std::string error = error_in(text);
    if (error == "nothing was thrown") {
      REQUIRE(printed(printed(text)) == printed(text));
    } else {
      REQUIRE_THAT(error, mentions("column "));
    }
  }
}

TEST_CASE("a chain has at most 64 stages and 64 KiB") {
  CHECK(Chain::parse(repeated("invert", 64)).size() == 64);
  CHECK_REFUSED(Chain::parse(repeated("invert", 65)), limit_exceeded, "65 stages; the limit is 64");
  std::string text = "blur";
  text.resize(65536, ' ');
  CHECK(printed(text) == "blur");
  CHECK_REFUSED(Chain::parse(text + ' '), limit_exceeded, "64 KiB");
  CHECK_REFUSED(Chain::parse(ChainFile(text + ' ').reference()), limit_exceeded, "64 KiB");
}

TEST_CASE("the locale makes no difference to a chain") {
  const DecimalComma locale;
  CHECK(printed("gain(1.500, 1234.5)") == "gain(1.5, offset=1234.5)");
  CHECK_THAT(error_in("histogram(70000)"), mentions("from 1 to 65536, not 70000"));
}

TEST_CASE("a chain is read from a file") {
  for (const char* contents :
       {"blur\n| sobel\n", "# edges\r\nblur\r\n| sobel\r\n", "# edges\rblur # first\r| sobel",
        "\uFEFFblur | sobel", "\uFEFF# edges\r\nblur | sobel", "# Latin-1 \xE9\nblur | sobel",
        "\tblur\t|\tsobel\t\r\n\r\n\n \n"}) {
    const ChainFile file(contents);
    CHECK(printed(file.reference()) == "blur | sobel");
    CHECK(printed(" @'" + file.path() + "'\n") == "blur | sobel");
  }
  for (const bool is_big_endian : {false, true}) {
    const ChainFile file(as_utf16(u"# edges\r\nhistogram(name='\u00B5 m')\r\n", is_big_endian));
    CHECK(printed(file.reference()) == printed("histogram(name='\u00B5 m')"));
  }
}

TEST_CASE("an error in a chain file names the file and the place") {
  for (const char* contents : {"blur |\nsobl", "blur |\r\nsobl\r\n", "blur |\rsobl"}) {
    const ChainFile file(contents);
    CHECK_THAT(error_in(file.reference()), mentions(file.path() + ", line 2, column 1: "));
  }
  CHECK_THAT(
      error_in(ChainFile("\uFEFFsobl").reference()),
      mentions("line 1, column 1: unknown operator 'sobl'. Did you mean 'sobel'?\n  sobl\n  ^"));
  CHECK_THAT(error_in(ChainFile(as_utf16(u"blur |\r\n sobl")).reference()),
             mentions("line 2, column 2: "));
  for (const std::string& contents : {as_utf16(u"blur").substr(2), as_utf16(u"blur") + ' '}) {
    const ChainFile undecodable(contents);
    CHECK_REFUSED(Chain::parse(undecodable.reference()), file, undecodable.path());
    CHECK_REFUSED(Chain::parse(undecodable.reference()), file, "Save it as UTF-8");
  }

  const std::string gone = ChainFile("").reference();
  CHECK_REFUSED(Chain::parse(gone), file, "cannot read the chain file '" + gone.substr(1));
  CHECK_REFUSED(Chain::parse('@' + std::filesystem::temp_directory_path().string()), file,
                "cannot read the chain file");
}

TEST_CASE("a chain file with no stage is refused") {
  for (const char* contents : {"", "\n", " \r\n\t", "\uFEFF", "\xFF\xFE", "# hide the door\n"}) {
    const ChainFile file(contents);
    CHECK_REFUSED(Chain::parse(file.reference()), invalid_chain, file.path() + "' is empty");
  }
}

TEST_CASE("a chain tells which files it reads") {
  using Paths = std::vector<std::string>;
  CHECK(Chain::parse("blur | lut([0 1]) | palette(hot)").files().empty());
  CHECK(Chain::parse("palette(a.lut) | remap(x, y)").files() == Paths{"a.lut", "x", "y"});
  CHECK(Chain::parse("lut(a.txt) | flatfield(/b.png)").files() == Paths{"a.txt", "/b.png"});
  CHECK(Chain::parse("lut(a.txt)", [](const std::string& name) { return name; }).files().empty());
  const ChainFile file("lut(a.txt)");
  CHECK(Chain::parse("blur").then(Chain::parse(file.reference())).files() ==
        Paths{file.path(), std::filesystem::temp_directory_path() / "a.txt"});
}

TEST_CASE("a chain tells whether it needs every frame, and whether it expects regions") {
  for (const char* text : {"histogram", "blur | measure", "profile(rows)", "focus", "motion",
                           "autolevel(smoothing=0.5)"}) {
    CHECK(Chain::parse(text).needs_every_frame());
  }
  CHECK_FALSE(
      Chain::parse("autolevel | equalize | resize(8, 8, fit=letterbox)").needs_every_frame());
  CHECK(Chain::parse("pixelate(4, attached) | pixelate(4)").expects_regions());
  CHECK_FALSE(Chain::parse("pixelate(4, attached) | pixelate(4, all) | pixelate(4, [0 0 1 1])")
                  .expects_regions());
}

TEST_CASE("a chain tells its effect") {
  CHECK(Chain::parse("copy | histogram").effect() == Effect::none);
  CHECK(Chain::parse("histogram | blur").effect() == Effect::samples);
  CHECK(Chain::parse("flip(vertical) | gray").effect() == Effect::positions);
  CHECK(Chain::parse("crop(0, 0, 1, 1) | flip(vertical)").effect() == Effect::size);
}

TEST_CASE("every operator is described and its example runs") {
  for (const OperatorInfo& op : all_operators()) {
    CAPTURE(op.name);
    CHECK_FALSE(op.summary.empty());
    CHECK_THAT(printed(op.example), mentions(op.name));
    const std::string example =
        op.name == "load" ? "load('" + field_file("flat.pgm", 640, 480) + "')"
        : op.example.find(';') != std::string::npos ? op.example
        : op.name == "flatfield" ? "flatfield('" + field_file("flat.pgm", 640, 480) + "')"
        : op.parameters.empty() || op.example.find('.') == std::string::npos ||
                op.parameters[0].accepts.find("file") == std::string::npos
            ? op.example
            : op.name + '(' +
                  sample_file(op.example.substr(op.name.size() + 1,
                                                op.example.size() - op.name.size() - 2)) +
                  (op.name == "undistort" ? ", made_for=frame)" : ")");
    const Format format = Chain::parse(example).output_format(Format::rgb) ? Format::rgb
                          : op.name == "unpack"                            ? Format::gray16
                                                                           : Format::gray8;
    if (op.name == "custom" && !has_compiler()) {
      CHECK(explain(Chain::parse(example), {format, 640, 480}).at(0).radius == 1);
    } else if (op.name == "input" || op.name == "output") {
      CHECK(Chain::parse(example).output_info({format, 640, 480}).width == 640);
    } else {
      CHECK_NOTHROW(run_reference(example, make_image({format, 640, 480}, {1, 2, 3})));
    }
    for (const ParameterInfo& parameter : op.parameters) {
      CHECK_FALSE(parameter.help.empty());
    }
  }
  const OperatorInfo threshold = describe_operator("Threshold");
  REQUIRE(threshold.parameters.size() == 2);
  CHECK(threshold.parameters[0].adjustable);
  CHECK(threshold.parameters[0].default_value.empty());
  CHECK(threshold.parameters[1].accepts == "true or false");
  CHECK(threshold.parameters[1].default_value == "false");
  CHECK_REFUSED(describe_operator("blurr"), invalid_argument, "Did you mean 'blur'?");
}

} // namespace rowflow::test
