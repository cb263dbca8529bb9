#include "cuda/compile.hpp"
#include "pictures/jobs.hpp"
#include "support/random_chain.hpp"

namespace rowflow::test {
namespace {

void compile_for_orin(const Chains& chains) {
  Random random(1);
  for (const auto& [format, pattern] : chains) {
    compile({{format, fit_pattern(pattern, {format, 640, 480}, random)}}, kOrin);
  }
}

} // namespace

TEST_CASE("Functions of chroma compile for sm_87 with no spill") { compile_for_orin(on_chroma()); }
TEST_CASE("10-bit YUV compiles for sm_87 with no spill") { compile_for_orin(on_deep_yuv()); }
TEST_CASE("Packed samples compile for sm_87 with no spill") {
  compile_for_orin(on_packed_samples());
}
TEST_CASE("Holes compile for sm_87 with no spill") { compile_for_orin(on_holes()); }

} // namespace rowflow::test
