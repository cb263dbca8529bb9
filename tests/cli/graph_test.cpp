// Chains that branch, and their further inputs and outputs.

#include "cli/command.hpp"
#include "run/verify.hpp"
#include "support/catch.hpp"
#include "support/npy.hpp"

#include <nlohmann/json.hpp>

namespace rowflow::test {
namespace {

constexpr const char* kRunDiff =
    "rowflow run --backend cpu \"r = input(right); absdiff(r) | output(diff) | threshold(20)\" ";

struct Stereo : Scratch {
  Stereo() {
    write("left.pgm", "P2 4 1 255 0 10 100 255");
    write("right.pgm", "P2 4 1 255 5 50 100 55");
  }

  /// The last four bytes, which in a binary PGM are the pixels.
  [[nodiscard]] std::string pixels(const std::string& name) const {
    return shell(*this, "tail -c 4 " + name + " | od -An -tu1 | xargs").out;
  }

  /// Requires the command to change no file.
  void check_refused(const std::string& command, int status, const std::string& text) const {
    CAPTURE(command);
    const std::string before = shell(*this, "cksum *").out;
    const Result result = shell(*this, command);
    CHECK(result.status == status);
    CHECK_THAT(result.err, mentions(text));
    CHECK(shell(*this, "cksum *").out == before);
  }
};

} // namespace

TEST_CASE("run reads further inputs, and writes and reports every output") {
  const Stereo folder;
  folder.write("diff.pgm", "older");
  const std::string command =
      std::string(kRunDiff) +
      "left.pgm -o out.pgm --input right=right.pgm --output Diff=diff.pgm --verify --time";
  const Result text = shell(folder, command);
  CHECK(text.status == 0);
  CHECK_THAT(text.out,
             mentions("  input(right) <- right.pgm\n  output(diff) -> diff.pgm: 4x1 gray8\n"
                      "  verified: equal to the reference, byte for byte"));
  CHECK(folder.pixels("diff.pgm") == "5 40 0 200\n");
  CHECK(folder.pixels("out.pgm") == "0 255 0 255\n");

  const auto line = nlohmann::json::parse(shell(folder, command + " --json").out);
  CHECK(line["inputs"] == nlohmann::json{{"right", "right.pgm"}});
  CHECK(line["outputs"]["diff"] ==
        nlohmann::json{{"output", "diff.pgm"}, {"format", "gray8"}, {"width", 4}, {"height", 1}});

  CHECK(shell(folder,
              std::string(kRunDiff) + "left.pgm new.pgm --input right=right.pgm -o diff=d.pgm")
            .status == 0);
  CHECK(folder.read("new.pgm") == folder.read("out.pgm"));
  CHECK(shell(folder, "rowflow run 'gain(2)' left.pgm -o gain=2.pgm").status == 0);
  CHECK(folder.pixels("gain=2.pgm") == "0 20 200 255\n");
}

TEST_CASE("run names the input or output that is missing, unknown or given twice") {
  const Stereo folder;
  const std::string run = std::string(kRunDiff) + "left.pgm ";
  const std::string with_right = run + "--input right=right.pgm ";
  folder.check_refused(run + "-o diff=d.png", 2, "--input right=FILE");
  folder.check_refused(with_right + "-o out.png", 2, "--output diff=FILE");
  folder.check_refused(run + "--input rihgt=right.pgm", 2, "no input(rihgt). It has: right.");
  folder.check_refused(with_right + "-o dif=d.png", 2, "no output(dif). It has: diff.");
  folder.check_refused(run + "--input right.pgm", 2, "--input needs a name");
  folder.check_refused(with_right + "--input right=left.pgm", 2, "given twice");
  folder.check_refused(with_right + "-o diff=d.png -o a.png -o b.png", 2,
                       "both 'a.png' and 'b.png'");
  folder.check_refused("rowflow run blur left.pgm -o a.png -o diff=d.png", 2, "no output(diff)");
  folder.check_refused(run + "--input right=none.pgm -o diff=d.png", 1, "none.pgm");
  folder.write("small.pgm", "P2 1 1 255 0");
  folder.check_refused(run + "--input right=small.pgm -o diff=d.png", 1, "'r' is 1x1");
}

TEST_CASE("no output replaces a further input, a picture of the chain or another output") {
  const Stereo folder;
  REQUIRE(shell(folder, "ln right.pgm link.pgm").status == 0);
  const std::string run = std::string(kRunDiff) + "left.pgm --force --input right=right.pgm ";
  folder.check_refused(run + "-o diff=d.png -o right.pgm", 1, "the file of input(right)");
  folder.check_refused(run + "-o out.png -o diff=link.pgm", 1, "the file of input(right)");
  folder.check_refused(run + "-o out.png -o diff=left.pgm", 1, "it is the input");
  folder.check_refused(run + "-o d.png -o diff=./d.png", 2, "the output and output(diff) are both");
  folder.check_refused(run + "-o diff=d.png --plot d.png", 2, "the plot and output(diff) are both");
  folder.check_refused(run + "-o out.png -o diff=none/d.png", 1, "none/d.png");
  for (const std::string chain : {"absdiff(right.pgm)", "g = load(right.pgm); absdiff(g)"}) {
    folder.check_refused("rowflow run '" + chain + " | output(d)' left.pgm -o d=link.pgm", 1,
                         "a file that the chain reads");
  }
}

TEST_CASE("a batch shares its further inputs, and names a file for each output") {
  const Stereo folder;
  const std::string batch = "rowflow run --backend cpu 'r = input(right); t = tensor | "
                            "output(net); f = convert(grayf32) | output(real); absdiff(r)' --input "
                            "right=right.pgm left.pgm right.pgm --verify --out-dir out";
  const Result result = shell(folder, batch);
  CAPTURE(result.err);
  CHECK(result.status == 0);
  CHECK(folder.names("out") == Names{"left.net.npy", "left.png", "left.real.tiff", "right.net.npy",
                                     "right.png", "right.real.tiff"});
  CHECK(folder.read("out/left.net.npy").size() == kNpyHeaderBytes + 4 * sizeof(float));
  CHECK(shell(folder, "rowflow run copy out/left.png -o left.out.pgm").status == 0);
  CHECK(folder.pixels("left.out.pgm") == "5 40 0 200\n");

  CHECK_THAT(shell(folder, "rm out/*.png && " + batch).err,
             mentions("will not overwrite 'out/left.net.npy'"));
  CHECK(folder.names("out").size() == 4);
  folder.check_refused(
      "rowflow run 't = tensor | output(net); blur' left.pgm -o a.png -o net=t.png", 2,
      "ends in .npy");
}

TEST_CASE("verification finds a wrong byte in a further output") {
  const ImageInfo info{Format::gray8, 2, 1};
  const Image input = image_of(info, {10, 20});
  const auto verify = [&](const Levels& kept) {
    Filter reference(Device::open(Backend::reference), Chain::parse("n = invert | output(n); in"),
                     info);
    cli::NamedImages outputs;
    outputs.push_back({"n", image_of(info, kept)});
    cli::verify(reference, input, input, {}, {}, outputs);
  };
  CHECK_NOTHROW(verify({245, 235}));
  CHECK_THROWS_WITH(verify({245, 234}), mentions("output(n): verification failed: byte 1"));
}

TEST_CASE("explain shows a graph's statements, images and outputs") {
  const Result result =
      shell(Scratch(), "rowflow explain 'r = input(right) | blur; absdiff(r) | output(diff) | "
                       "tensor' --size 64x48 --input right=gray8:64x48");
  CHECK_THAT(result.out, mentions("pass 1: r = input(right) | blur") &&
                             mentions("blur;\n        absdiff(r)") &&
                             mentions("64x48 gray8 and 1 other image, 6144 bytes") &&
                             mentions("64x48 gray8 to output(diff), 3072 bytes") &&
                             mentions("(1, 1, 48, 64) float32 tensor, 12288 bytes"));
  CHECK_THAT(shell(Scratch(), "rowflow explain 's = sobel | measure; in'").out,
             mentions("in 1 pass"));
  const Stereo folder;
  const std::string explain = "rowflow explain 'r = input(right); absdiff(r)' --input right=";
  folder.check_refused(explain + "rgb:64x48", 1, "'r' is 64x48");
  folder.check_refused(explain + "rgb", 2, "right=nv12:1920x1080");
}

TEST_CASE("stream runs a graph, and refuses further inputs and outputs") {
  const std::string options = " --backend cpu --format gray8 --width 1";
  const Result result = shell_with_input(
      "\x10\x20\x50", "rowflow stream \"up = expr('v[0, -1]'); absdiff(up)\"" + options);
  CHECK(result.out == std::string("\0\x10\x30", 3));
  for (const std::string command :
       {"rowflow stream 'r = input(right); absdiff(r)'", "rowflow stream 'output(a) | blur'"}) {
    const Result refused = shell_with_input("a", command + options);
    CHECK(refused.status != 0);
    CHECK(refused.out.empty());
    CHECK_THAT(refused.err, mentions("not on a stream of rows"));
  }
}

TEST_CASE("a shell reads each example of ops as that chain") {
  std::string chains;
  for (const OperatorInfo& op : all_operators()) {
    chains += op.example != op.name ? op.example + '\n' : "";
  }
  CHECK(shell(Scratch(), R"(rowflow ops | sed -n 's/^ *Example:/printf "%s\\n"/p' | sh)").out ==
        chains);
}

} // namespace rowflow::test
