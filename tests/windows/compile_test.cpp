// The window kernels, as far as a machine with no GPU can check them.

#include "cuda/compile.hpp"
#include "windows/masks.hpp"

namespace rowflow::test {
namespace {

/// Each stage where it needs the most registers.
std::vector<ChainOnFormat> spread() {
  return {{Format::gray8, "median(5) | median(5, border=reflect)"},
          {Format::rgba, "median(5)"},
          {Format::gray8, "erode(31) | dilate"},
          {Format::gray8, "gaussian(31) | median"},
          {Format::rgba64, "gaussian(31)"},
          {Format::gray8, convolve(dense_real(5, 5)) + " | " + convolve(dense_real(5, 5))},
          {Format::rgba64, convolve(dense_real(5, 5))},
          {Format::rgb, convolve(dense_real(31, 31))},
          {Format::gray16, convolve(dense_real(31, 31))},
          {Format::grayf32, convolve(dense_real(31, 29)) + " | open(1) | median"}};
}

/// The same for the stages that have traversals of their own.
std::vector<ChainOnFormat> own_traversals() {
  return {{Format::y444, "median(15)"},
          {Format::rgb, "bilateral(7)"},
          {Format::rgb48, "bilateral(9)"},
          {Format::gray8, "erode(31, shape=disc)"},
          {Format::rgba64, "box(127)"}};
}

std::string source_of(const std::string& chain, Format format) {
  return detail::cuda::Program(passes_of(chain, {format, 640, 480}).at(0)).aligned_source;
}

} // namespace

TEST_CASE("Windows compile for sm_87 with no spill") { compile(spread(), kOrin); }
TEST_CASE("Windows compile for sm_90 with no spill") { compile(spread(), kHopper); }

TEST_CASE("Large ranks, boxes and bilateral filters compile for sm_87 with no spill") {
  compile(own_traversals(), kOrin);
}

TEST_CASE("A bilateral filter's kernel does not depend on its range or spread") {
  for (const Format format : {Format::nv12, Format::gray16}) {
    CHECK(source_of("bilateral(7, 3, 9)", format) == source_of("bilateral(7)", format));
  }
}

TEST_CASE("Tiles and tables of weights leave a block within its shared memory") {
  for (const Format format : {Format::rgba, Format::yuy2, Format::y444}) {
    for (const char* chain :
         {"bilateral(7) | gaussian(27) | histogram", "bilateral(11) | bilateral(11) | histogram",
          "bilateral(11) | box(23) | histogram", "a = dilate(31); bilateral(7) | absdiff(a)",
          "a = dilate(31); erode(31) | absdiff(a)"}) {
      CAPTURE(to_string(format), chain);
      for (const detail::Pass& pass : passes_of(chain, {format, 640, 480})) {
        CHECK(detail::cuda::Program(pass).shared_bytes() <= detail::cuda::kMostSharedBytes);
      }
    }
  }
}

TEST_CASE("Ranks compile for a GPU with no minimum of halves") {
  compile({{Format::gray8, "median | open"}}, kTuring);
}

TEST_CASE("Separable masks are found in every sample type") {
  for (const Format format : {Format::gray8, Format::gray16, Format::grayf32}) {
    CAPTURE(to_string(format));
    for (const std::string& chain :
         {convolve({9, 5, true}), convolve(separable_real(31, 31)), std::string("gaussian(31)")}) {
      CHECK_THAT(source_of(chain, format), mentions("SeparableMask"));
    }
    CHECK_THAT(source_of(convolve(dense_real(9, 9)), format), mentions("InTile<LargeMask"));
  }
}

TEST_CASE("A mask's kernel does not depend on how its fractions are written") {
  const std::string blur = source_of("blur", Format::gray8);
  CHECK(source_of("gaussian(3)", Format::gray8) == blur);
  CHECK(source_of("convolve([-2 -4 -2; -4 -8 -4; -2 -4 -2], -32)", Format::gray8) == blur);
  CHECK(source_of("convolve([.25 .5 .25; .5 1 .5; .25 .5 .25], 4)", Format::gray8) == blur);
}

} // namespace rowflow::test
