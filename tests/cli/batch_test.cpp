#include "cli/command.hpp"
#include "support/catch.hpp"

namespace rowflow::test {
namespace {

TEST_CASE("a batch takes inputs of any size and format and shows progress") {
  const Scratch folder;
  folder.write("a.pgm", "P2 1 1 255 5");
  folder.write("b.pgm", "P2 1 1 255 6");
  folder.write("c d.v2.ppm", "P3 2 1 65535 1 2 3 4 5 6");
  const Result result = shell(folder, "rowflow run 'add(1)' *.p?m --out-dir new/out --verify");
  CHECK(result.status == 0);
  CHECK_THAT(result.err, mentions("[1/3] a.pgm") && mentions("[3/3] c d.v2.ppm"));
  CHECK(levels_of(folder.load("new/out/a.png")) == Levels{6});
  CHECK(levels_of(folder.load("new/out/b.png")) == Levels{7});
  CHECK(levels_of(folder.load("new/out/c d.v2.png")) == Levels{2, 3, 4, 5, 6, 7});
}

TEST_CASE("a batch's inputs of one size are a sequence of frames, however often each is timed") {
  const Scratch folder;
  folder.write("1.pgm", "P2 1 1 255 10");
  folder.write("2.pgm", "P2 1 1 255 50");
  folder.write("3.pgm", "P2 1 1 255 50");
  folder.write("4.pgm", "P2 2 1 255 9 9");
  CHECK(shell(folder, "rowflow run 'motion(0.25)' ?.pgm --out-dir out --verify --time").status ==
        0);
  CHECK(levels_of(folder.load("out/2.png")) == Levels{40});
  CHECK(levels_of(folder.load("out/3.png")) == Levels{30});
  CHECK(levels_of(folder.load("out/4.png")) == Levels{0, 0});
}

TEST_CASE("in a batch the good files go through and the exit status is 1") {
  const Scratch folder;
  folder.write("cut.pgm", "P5 4 4 255\nAB");
  folder.write("good.pgm", kSmallPgm);
  folder.write("tiny.pgm", "P2 1 1 255 5");
  folder.write("last.pgm", kSmallPgm);
  const Result result = shell(folder, "rowflow run 'crop(1, 0, 2, 1)' cut.pgm good.pgm tiny.pgm "
                                      "none.pgm last.pgm --out-dir out --json");
  CHECK(result.status == 1);
  CHECK_THAT(result.err, mentions("'cut.pgm'") && mentions("'tiny.pgm'") &&
                             mentions("'none.pgm'") && mentions("3 of 5 inputs failed"));
  CHECK(std::count(result.out.begin(), result.out.end(), '\n') == 5);
  CHECK_THAT(result.out, mentions(R"({"error":"cannot read 'cut.pgm')"));
  CHECK(folder.names("out") == Names{"good.png", "last.png"});
  CHECK(levels_of(folder.load("out/last.png")) == Levels{10, 100});
}

TEST_CASE("a file's name is only text, and its content tells its format") {
  const Scratch folder;
  folder.write("Größe É 1.JPG", encode(decode("P2 1 1 255 5"), ".png"));
  folder.write("007", "P2 1 1 255 6");
  const Result result = shell(folder, "rowflow run invert 'Größe É 1.JPG' 007 '100%s {} é.png' "
                                      "--out-dir 'Mes Résultats' --json --backend reference");
  CHECK(result.status == 1);
  CHECK_THAT(result.out, mentions(R"("input":"Größe É 1.JPG")") && mentions(R"("input":"007")"));
  CHECK_THAT(result.err, mentions("cannot read '100%s {} é.png'"));
  CHECK(levels_of(folder.load("Mes Résultats/Größe É 1.png")) == Levels{250});
  CHECK(levels_of(folder.load("Mes Résultats/007.png")) == Levels{249});
}

TEST_CASE("two inputs of a batch never share an output") {
  const Scratch folder;
  folder.write("x.pgm", "P2 1 1 255 1");
  folder.write("x.pnm", "P2 1 1 255 2");
  folder.write("other/x.pgm", "P2 1 1 255 3");
  const Result result = shell(folder, "rowflow run copy x.pgm other/x.pgm x.pnm --out-dir out");
  CHECK(result.status == 1);
  CHECK_THAT(result.err, mentions("it is the result of 'x.pgm'"));
  CHECK(folder.names("out") == Names{"x.pgm.png", "x.pnm.png"});
  CHECK(levels_of(folder.load("out/x.pgm.png")) == Levels{1});
  CHECK(levels_of(folder.load("out/x.pnm.png")) == Levels{2});
}

TEST_CASE("with --force a batch replaces an earlier batch's results but never an input") {
  const Scratch folder;
  folder.write("a.pgm", "P2 1 1 255 1");
  folder.write("a.png", "an earlier result");
  folder.write("b.png", encode(decode(kSmallPgm), ".png"));
  const std::string input = folder.read("b.png");
  const Result result = shell(folder, "rowflow run invert a.pgm b.png --out-dir . --force");
  CHECK(result.status == 1);
  CHECK_THAT(result.err, mentions("b.png': it is an input"));
  CHECK(folder.read("b.png") == input);
  CHECK(levels_of(folder.load("a.png")) == Levels{254});
}

} // namespace
} // namespace rowflow::test
