#include "cli/command.hpp"
#include "report/report.hpp"
#include "support/catch.hpp"

namespace rowflow::test {
namespace {

constexpr const char* kOneCase =
    "rowflow-bench --backend cpu --filter 'operators: invert' --size 320x240 ";

TEST_CASE("the benchmark does not save its run over its photograph") {
  const Scratch folder;
  folder.write("a.pgm", kSmallPgm);
  const Result result = shell(folder, std::string(kOneCase) + "--photo a.pgm --save ./a.pgm");
  CHECK(result.status == 1);
  CHECK_THAT(result.err, mentions("it is the photograph"));
  CHECK(folder.read("a.pgm") == kSmallPgm);
}

TEST_CASE("even with --force a chart replaces neither the run nor the page") {
  const Scratch folder;
  folder.write("a.md", std::string(bench::kBeginMarker) + bench::kEndMarker);
  folder.write("b.svg", folder.read("a.md"));
  REQUIRE(shell(folder, std::string(kOneCase) + "--save a.svg").status == 0);
  const std::string run = folder.read("a.svg");
  CHECK_THAT(shell(folder, "rowflow-bench report a.svg --page a.md --force").err,
             mentions("it is the saved run"));
  CHECK_THAT(shell(folder, "rowflow-bench report a.svg --page b.svg --force").err,
             mentions("it is the page"));
  CHECK(folder.read("a.svg") == run);
  CHECK(folder.read("b.svg") == folder.read("a.md"));
}

} // namespace
} // namespace rowflow::test
