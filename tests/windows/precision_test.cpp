// The reference's fixed point against the definition in double precision.

#include "common/access.hpp"
#include "image/layout.hpp"
#include "operators/script.hpp"
#include "operators/stage.hpp"
#include "sdk/checks.hpp"
#include "windows/masks.hpp"

#include <algorithm>
#include <cmath>

namespace rowflow::test {
namespace {

/// How far the centre of a frame the size of the mask lies from its exact value.
double error_at_centre(const std::string& chain, Format format, Content content, Random& random) {
  const Chain parsed = Chain::parse(chain);
  const detail::Stage& stage = detail::Access::script(parsed).stages.front();
  const auto& rows = std::get<detail::NumberRows>(stage.value("mask"));
  const ImageInfo info{format, static_cast<int>(rows[0].size()), static_cast<int>(rows.size())};
  const Image image = make_image(info, content, random);
  const Samples samples = samples_of(image);
  double sum = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    sum += rows[i / info.width][i % info.width] * samples[i];
  }
  const double white = detail::sample_max(detail::layout_of(format).type);
  return std::abs(samples_of(run_reference(chain, image))[samples.size() / 2] -
                  std::clamp(sum / stage.number("divisor"), 0.0, white));
}

} // namespace

TEST_CASE("whole weights round exactly and others land within 1") {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const int largest = random.pick({5, 13, 31});
    const MaskRecipe recipe{random.between(1, largest) | 1, random.between(1, largest) | 1,
                            random.one_in(2), !random.one_in(4), random.one_in(2)};
    const std::string chain = "convolve(" + random_mask(recipe, random) + ')';
    const Format format = random.pick({Format::gray8, Format::gray16});
    CAPTURE(chain, to_string(format));
    CHECK(error_at_centre(chain, format, random.pick({Content::noise, Content::extremes}),
                          random) <= (recipe.has_fractions ? 1 : 0.5));
  }
}

TEST_CASE("a mask that is only nearly separable keeps its precision") {
  Random random(1);
  for (int trial = 0; trial < 20; ++trial) {
    for (const Format format : {Format::gray8, Format::gray16}) {
      CHECK(error_at_centre("convolve([.0751 .1238 .0751; .1238 .2042 .1238; .0751 .1238 .0753])",
                            format, Content::extremes, random) <= 1);
    }
  }
}

TEST_CASE("every gaussian leaves a flat frame as it is") {
  for (int size = 1; size <= 31; size += 2) {
    for (const char* sigma : {"0", "1e-300", "0.3", "2.7", "1000"}) {
      const std::string chain = "gaussian(" + std::to_string(size) + ", " + sigma + ')';
      CAPTURE(chain);
      CHECK(samples_of(run_reference(chain, make_image({Format::gray8, 1, 1}, {254})))[0] == 254);
      CHECK(samples_of(run_reference(chain, make_image({Format::gray16, 1, 1}, {65534})))[0] ==
            65534);
    }
  }
}

} // namespace rowflow::test
