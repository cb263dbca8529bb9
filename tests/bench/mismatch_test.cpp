#include "support/catch.hpp"
#include "tasks/mismatch.hpp"

#include <array>
#include <cmath>

namespace rowflow::bench {
namespace {

using Samples = std::array<std::uint16_t, 4>;

ConstImageView two_by_two(const Samples& samples) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(samples.data());
  return {{Format::gray16, 2, 2}, Memory::host, {{{bytes, 4}}}};
}

} // namespace

TEST_CASE("a mismatch is counted in samples, and passes only within the tolerance") {
  const Samples expected{0, 255, 1000, 65535};
  const Samples actual{0, 256, 1000, 65530};
  const auto mismatch = [&](const Tolerance& tolerance) {
    return find_mismatch(two_by_two(actual), two_by_two(expected), {}, tolerance).value_or("none");
  };
  CHECK(mismatch({}) == "2 of 4 samples differ from the reference by more than 0 and up to 5, "
                        "first 256 for 255 at sample 1, row 0, plane 0");
  CHECK_THAT(mismatch({1, 0.24}), test::mentions("first 65530 for 65535 at sample 1, row 1"));
  CHECK(mismatch({1, 0.25}) == "none");
  CHECK(mismatch({5, 0}) == "none");
}

TEST_CASE("numbers must be there, be the reference's, and not be NaN") {
  const Numbers expected{{"counts", {1, 2}}, {"total", {1000}}};
  const auto mismatch = [&](const Numbers& actual, double relative = 0) {
    return find_mismatch(actual, expected, {0, 0, relative}).value_or("none");
  };
  CHECK(mismatch({{"total", {1000}}}) == "none");
  CHECK(mismatch({{"total", {1001}}}, 0.01) == "none");
  CHECK(mismatch({{"counts", {1, 3}}}) ==
        "counts differs from the reference, first 3 for 2 at index 1");
  CHECK_THAT(mismatch({{"total", {std::nan("")}}}, 0.01), test::mentions("total differs"));
  CHECK_THAT(mismatch({{"counts", {1}}}), test::mentions("no counts of 1 values"));
  CHECK_THAT(mismatch({}), test::mentions("no numbers"));
}

} // namespace rowflow::bench
