#include "cli/command.hpp"
#include "support/catch.hpp"
#include "support/compiler.hpp"
#include "support/gpu.hpp"

namespace rowflow::test {
namespace {

void check_verified_custom(const std::string& backend) {
  const Scratch folder;
  folder.write("in.pgm", kSmallPgm);
  folder.write("root.cu", "float filter(Pixel in) { return sqrtf(in()) / 3 * 30; }");
  folder.write("log.cu", "float filter(Pixel in) { return __log2f(in() + 1); }");
  const auto verified = [&](const std::string& name) {
    return shell(folder, "rowflow run 'custom(" + name + ".cu)' in.pgm --verify -o " + name +
                             ".pgm --backend " + backend)
        .out;
  };
  CHECK_THAT(verified("root"), mentions("equal to the reference, byte for byte"));
  CHECK(levels_of(folder.load("root.pgm")) == Levels{0, 32, 100, 160, 0, 32, 100, 160});
  CHECK_THAT(verified("log"), mentions("equal to the reference, but for the rounding"));
  CHECK(levels_of(folder.load("log.pgm")) == Levels{0, 3, 7, 8, 0, 3, 7, 8});
}

TEST_CASE("run verifies custom code on the CPU") {
  if (can_run_custom()) {
    check_verified_custom("cpu");
  }
}

TEST_CASE("run verifies custom code on the GPU", "[gpu]") {
  if (open_gpu() && can_run_custom()) {
    check_verified_custom("cuda");
  }
}

TEST_CASE("doctor says whether there is a C++ compiler, and needs none") {
  const Result none = shell(Scratch(), "CUDA_VISIBLE_DEVICES= CXX=absent rowflow doctor");
  CHECK(none.status == 0);
  CHECK_THAT(none.out, mentions("  ok       C++ compiler: none") && mentions("Install g++"));
  CHECK_THAT(shell(Scratch(), "CUDA_VISIBLE_DEVICES= rowflow doctor").out,
             mentions(has_compiler() ? "C++ compiler: '" : "C++ compiler: none"));
}

} // namespace
} // namespace rowflow::test
