#include "sdk/checks.hpp"
#include "windows/masks.hpp"

namespace rowflow::test {

TEST_CASE("a mask takes spaces or commas and prints back") {
  const std::string printed = "convolve([1 2 1; 2 -4.5 2; 1 2 1], divisor=16, abs=true)";
  CHECK(
      Chain::parse("Convolve([1,2,1;\n 2 -4.50, 2 # middle\n; 1 2 1;], 16, 0, TRUE)").to_string() ==
      printed);
  const std::string largest = convolve(dense_real(31, 31));
  CHECK(Chain::parse(largest).to_string() == largest);
}

TEST_CASE("a bad mask is refused with its column and its flaw") {
  const auto refused = [](const std::string& arguments) {
    return refusal([&] { Chain::parse("convolve(" + arguments + ')'); }, ErrorCode::invalid_chain);
  };
  CHECK_THAT(refused("[1 2; 3 4]"), mentions("column 10") && mentions("not 2 wide and 2 high"));
  CHECK_THAT(refused("[1 2 1; 2 4; 1 2 1]"), mentions("a row 2 of length 2"));
  CHECK_THAT(refused("[1; 2e6; 1]"), mentions("the weight 2000000 in row 2"));
  CHECK_THAT(refused("[1 x 1]"), mentions("column 13"));
  CHECK_THAT(refused("[]"), mentions("expected a number"));
  CHECK_THAT(refused("3"), mentions("odd sides up to 31, not 3"));
  CHECK_THAT(refused("[1], divisor=0"), mentions("column 23") && mentions("nonzero"));
  CHECK_REFUSED(Chain::parse(convolve({33, 1})), invalid_chain, "not 33 wide and 1 high");
}

TEST_CASE("a window's size is checked") {
  CHECK_REFUSED(Chain::parse("median(17)"), invalid_chain, "an odd integer from 3 to 15");
  CHECK_REFUSED(Chain::parse("open(4)"), invalid_chain, "an odd integer from 1 to 127");
  CHECK_REFUSED(Chain::parse("gaussian(33)"), invalid_chain, "an odd integer from 1 to 31");
  CHECK_REFUSED(Chain::parse("gaussian(3, -1)"), invalid_chain, "the sigma of gaussian");
}

TEST_CASE("fractions too large for fixed point are refused when planning") {
  for (const char* chain :
       {"convolve([999999.1234567 -999999.7654321 1])", "convolve([1], 1e-300)"}) {
    CHECK_REFUSED(Chain::parse(chain).output_info({Format::gray16, 8, 8}), limit_exceeded,
                  "Use whole weights");
  }
}

} // namespace rowflow::test
