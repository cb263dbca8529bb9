#include "cases/catalogue.hpp"
#include "cases/files.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <cmath>

namespace rowflow::bench {

TEST_CASE("the maps move pixels far, and take none from outside the frame") {
  const Size frame = GENERATE(Size{kSmallestSize}, Size{1280, 720}, Size{320, 1000});
  for (const auto through : {through_lens, through_keystone}) {
    int outside = 0;
    double furthest = 0;
    for (int y = 0; y < frame.height; ++y) {
      for (int x = 0; x < frame.width; ++x) {
        const Position source = through(frame, {1.0 * x, 1.0 * y});
        const bool is_inside = source.x >= 0 && source.x <= frame.width - 1 && source.y >= 0 &&
                               source.y <= frame.height - 1;
        outside += is_inside ? 0 : 1;
        furthest = std::max(furthest, std::hypot(source.x - x, source.y - y));
      }
    }
    CHECK(outside == 0);
    CHECK(furthest > frame.width / 20.0);
  }
}

TEST_CASE("a case cannot name a file that the benchmark does not make") {
  const Case spec{"test", "", "lut(other.txt)", {Format::gray8, 8, 8}};
  CHECK_THROWS_WITH(chain_of(spec).output_info(spec.input), test::mentions("has no other.txt"));
}

} // namespace rowflow::bench
