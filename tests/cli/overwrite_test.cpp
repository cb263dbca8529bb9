// Which existing files a command may replace.

#include "cli/command.hpp"
#include "support/catch.hpp"

namespace rowflow::test {
namespace {

TEST_CASE("a pattern that matches two photographs costs neither") {
  const std::string chain = GENERATE(as<std::string>{}, "blur", "measure", "tensor");
  const Scratch folder;
  const std::string second = encode(noise_image({Format::rgb, 16, 8}), ".jpg");
  folder.write("a.jpg", encode(noise_image({Format::rgb, 8, 8}), ".jpg"));
  folder.write("b.jpg", second);
  const Result result = shell(folder, "rowflow run " + chain + " *.jpg");
  CHECK(result.status == 1);
  CHECK_THAT(result.err, mentions("'b.jpg'") && mentions("--out-dir") && mentions(" -o "));
  CHECK((folder.read("b.jpg") == second));
  CHECK(folder.names() == Names{"a.jpg", "b.jpg"});
}

TEST_CASE("a file is replaced if -o names it, or with --force") {
  const std::string command =
      GENERATE(as<std::string>{}, "run copy a.pgm -o a.png", "run -o a.png copy a.pgm",
               "run copy a.pgm --output link.png", "run copy a.pgm a.png --force",
               "run copy a.pgm --out-dir . -f", "run histogram a.pgm --plot a.png -f",
               "compare a.pgm a.pgm --diff a.png --force");
  CAPTURE(command);
  const Scratch folder;
  folder.write("a.pgm", kSmallPgm);
  folder.write("a.png", "older");
  CHECK(shell(folder, "ln -s a.png link.png && rowflow " + command).status == 0);
  CHECK(folder.read("a.png").substr(1, 3) == "PNG");
  CHECK(std::filesystem::is_symlink(folder.path("link.png")));
}

TEST_CASE("no other option replaces the first file of a wildcard") {
  const std::string command =
      GENERATE(as<std::string>{}, "run histogram --plot *.png", "compare --diff *.png b.png",
               "stream measure --format gray8 --width 4 --stats a.png </dev/null");
  CAPTURE(command);
  const Scratch folder;
  folder.write("a.png", "older");
  folder.write("b.png", kSmallPgm);
  const Result result = shell(folder, "rowflow " + command);
  CHECK(result.status == 1);
  CHECK_THAT(result.err, mentions("'a.png': it exists") && mentions("--force"));
  CHECK(folder.read("a.png") == "older");
}

TEST_CASE("a batch leaves the other files of its folder, and does the rest") {
  const auto [chain, extension] =
      GENERATE(table<std::string, std::string>({{"blur", ".png"}, {"tensor", ".npy"}}));
  const Scratch folder;
  folder.write("a.pgm", kSmallPgm);
  folder.write("b.pgm", kSmallPgm);
  folder.write("a" + extension, "unrelated");
  const Result result = shell(folder, "rowflow run " + chain + " *.pgm --out-dir .");
  CHECK(result.status == 1);
  CHECK_THAT(result.err, mentions("a" + extension + "': it exists") && mentions("--force") &&
                             mentions("1 of 2 inputs failed"));
  CHECK(folder.read("a" + extension) == "unrelated");
  CHECK_FALSE(folder.read("b" + extension).empty());
}

TEST_CASE("no option replaces an input or a file of the chain, under any name") {
  const std::string command = GENERATE(
      as<std::string>{}, "run 'flatfield(flat.png)' in/flat.pgm flat.png",
      "run 'flatfield(flat.png)' in/flat.pgm -o soft.png",
      "run 'flatfield(soft.png)' in/flat.pgm hard.png --force",
      "run 'flatfield(flat.png)' in/flat.pgm --out-dir . --force",
      "run 'flatfield(flat.png) | histogram' in/flat.pgm --plot flat.png",
      "run 'flatfield(flat.png) | tensor' in/flat.pgm -o hard.npy",
      "run @in/even.chain in/flat.pgm -o flat.png", "run @in/even.chain in/flat.pgm -o chain.png",
      "stream @in/even.chain --format gray8 --width 4 --height 2 --stats in/even.chain </dev/null",
      "stream @in/even.chain --format gray8 --width 4 --height 2 --stats flat.png </dev/null",
      "run invert flat.png -o soft.png --force", "run invert /dev/stdin -o flat.png <flat.png",
      "compare in/flat.pgm flat.png --diff hard.png");
  CAPTURE(command);
  const Scratch folder;
  const std::string flat = encode(image_of({Format::gray8, 4, 2}, Levels(8, 200)), ".png");
  const std::string chain = "flatfield(../flat.png)";
  folder.write("flat.png", flat);
  folder.write("in/flat.pgm", kSmallPgm);
  folder.write("in/even.chain", chain);
  const Result result =
      shell(folder, "ln -s flat.png soft.png && ln flat.png hard.png && ln flat.png hard.npy && "
                    "ln -s in/even.chain chain.png && rowflow " +
                        command);
  CHECK(result.status == 1);
  CHECK_THAT(result.err, mentions("will not overwrite") && !mentions("it exists"));
  CHECK((folder.read("flat.png") == flat));
  CHECK(folder.read("in/even.chain") == chain);
}

TEST_CASE("a link to nothing, and a pipe, are never replaced by a file") {
  const std::string output =
      GENERATE(as<std::string>{}, "a.png", "-o a.png", "--out-dir .", "--out-dir . --force");
  const std::string make =
      GENERATE(as<std::string>{}, "ln -s unmounted/a.png", "ln -s /dev/stdout", "mkfifo");
  CAPTURE(output, make);
  const Scratch folder;
  folder.write("a.pgm", kSmallPgm);
  const Result result = shell(folder, make + " a.png && { rowflow run copy a.pgm " + output +
                                          "; echo status $?; } | cat");
  CHECK(result.out == "status 1\n");
  CHECK_THAT(result.err, mentions("a.png'"));
  CHECK_FALSE(is_regular_file(std::filesystem::symlink_status(folder.path("a.png"))));
  CHECK(folder.names() == Names{"a.pgm", "a.png"});
}

TEST_CASE("a file that appears while the command works is not replaced") {
  const std::string output = GENERATE(as<std::string>{}, "a.png", "--out-dir .");
  const Scratch folder;
  folder.write("a.pgm", kSmallPgm);
  // Opening the pipe waits until the command, its checks done, reads the table.
  const Result result =
      shell(folder, "mkfifo table; rowflow run 'lut(table)' a.pgm " + output +
                        " & { printf theirs >a.png; seq 0 255; } >table; wait $!");
  CHECK(result.status == 1);
  CHECK_THAT(result.err, mentions("a.png': File exists"));
  CHECK(folder.read("a.png") == "theirs");
  CHECK(folder.names() == Names{"a.pgm", "a.png", "table"});
}

TEST_CASE("statistics that go to /dev/stderr keep the log that it is appended to") {
  const Scratch folder;
  folder.write("log", "yesterday\n");
  CHECK(shell(folder, "printf abcd | rowflow stream measure --format gray8 --width 2 "
                      "--stats /dev/stderr 2>>log")
            .status == 0);
  CHECK_THAT(folder.read("log"), mentions("yesterday\n") && mentions("mean"));
}

} // namespace
} // namespace rowflow::test
