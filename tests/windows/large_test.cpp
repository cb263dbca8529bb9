// What the large windows refuse, and what they do to chroma and at a blank border.

#include "sdk/checks.hpp"

#include <algorithm>
#include <string>

namespace rowflow::test {

TEST_CASE("a window that is too large for its shape or its samples is refused") {
  const ImageInfo deep{Format::gray16, 8, 8};
  CHECK_REFUSED(Chain::parse("median(7)").output_info(deep), invalid_chain, "needs 8 bits");
  CHECK_FALSE(Chain::parse("median(7)").output_format(Format::p010));
  CHECK(Chain::parse("median(5)").output_format(Format::p010));
  CHECK_REFUSED(Chain::parse("open(33, shape=disc)").output_info(deep), invalid_chain,
                "a disc goes up to size 31");
  CHECK_REFUSED(Chain::parse("bilateral(17)"), invalid_chain, "from 3 to 15");
}

TEST_CASE("median(7) removes a speck of colour from 4:2:0") {
  const ImageInfo info{Format::nv12, 8, 8};
  const Samples flat(96, 100);
  Samples speck = flat;
  speck[64 + 10] = 200;
  CHECK(filtered(reference_device(), "median(7)", info, speck) == flat);
}

TEST_CASE("a wide window's blank border is black in YUV") {
  for (const std::string chain : {"box(69, blank)", "dilate(69, blank)"}) {
    // It leaves 4x4 pixels, and their 2x2 pairs of chroma.
    const Samples result = filtered(reference_device(), chain, {Format::nv12, 72, 72}, {90});
    const auto chroma = result.begin() + 72 * 72;
    CHECK(std::count(result.begin(), chroma, 90) == 16);
    CHECK(std::count(result.begin(), chroma, 16) == 72 * 72 - 16);
    CHECK(std::count(chroma, result.end(), 90) == 8);
    CHECK(std::count(chroma, result.end(), 128) == 72 * 36 - 8);
  }
}

} // namespace rowflow::test
