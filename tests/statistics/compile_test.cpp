#include "cuda/compile.hpp"

namespace rowflow::test {
namespace {

/// Every statistic on every kind of cell, and the passes whose statistics hold the most registers.
std::vector<ChainOnFormat> spread() {
  const std::string all = "measure | profile(rows, name=rows) | profile(columns) | focus";
  return {{Format::gray8, "blur | " + all + " | sobel"},
          {Format::grayf32, all},
          {Format::rgba64, all + " | blur"},
          {Format::rgba,
           "measure | measure(name=b) | profile(columns) | profile(columns, name=d) | box(5)"}};
}

} // namespace

TEST_CASE("Statistics compile for sm_87 with no spill") { compile(spread(), kOrin); }
TEST_CASE("Statistics compile for sm_90 with no spill") { compile(spread(), kHopper); }

TEST_CASE("Statistics compile for a GPU with no warp reductions") {
  compile({spread().front()}, kTuring);
}

TEST_CASE("Statistics share the pass that holds their pixels") {
  CHECK(passes_of("blur | focus | sobel | measure | profile(rows) | flip(vertical)",
                  {Format::nv12, 64, 64})
            .size() == 1);
}

} // namespace rowflow::test
