// The bilateral filter against its formula, on every back end.

#include "common/text.hpp"
#include "graph/bilateral.hpp"
#include "sdk/checks.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace rowflow::test {
namespace {

constexpr int kFormulaWidth = 40;
constexpr int kFormulaHeight = 12;

/// Of interleaved channels, with a replicated border.
Samples bilateral_formula(const Samples& in, int radius, double range, double spread) {
  const int channels = static_cast<int>(in.size()) / (kFormulaWidth * kFormulaHeight);
  const auto at = [&](int x, int y, int channel) {
    return in[(std::clamp(y, 0, kFormulaHeight - 1) * kFormulaWidth +
               std::clamp(x, 0, kFormulaWidth - 1)) *
                  channels +
              channel];
  };
  Samples out;
  for (int i = 0; i < static_cast<int>(in.size()); ++i) {
    const int x = i / channels % kFormulaWidth;
    const int y = i / channels / kFormulaWidth;
    double sum = 0;
    double total = 0;
    for (int dy = -radius; dy <= radius; ++dy) {
      for (int dx = -radius; dx <= radius; ++dx) {
        double difference = 0;
        for (int channel = 0; channel < channels; ++channel) {
          difference += std::abs(at(x + dx, y + dy, channel) - at(x, y, channel));
        }
        const double distance = std::hypot(dx, dy);
        const double exponent = std::pow(difference / range, 2) + std::pow(distance / spread, 2);
        const double weight = distance <= radius ? std::exp(-exponent / 2) : 0;
        sum += weight * at(x + dx, y + dy, i % channels);
        total += weight;
      }
    }
    out.push_back(sum / total);
  }
  return out;
}

double furthest_apart(const Samples& ours, const Samples& right) {
  REQUIRE(ours.size() == right.size());
  double furthest = 0;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    furthest = std::max(furthest, std::abs(ours[i] - right[i]));
  }
  return furthest;
}

} // namespace

TEST_CASE("bilateral follows its formula on wide samples") {
  Random random(1);
  for (const Format format : {Format::gray16, Format::rgb48, Format::grayf32}) {
    const bool is_float = format == Format::grayf32;
    const Image input = make_image({format, kFormulaWidth, kFormulaHeight}, Content::noise, random);
    for (const double share : {0.01, 0.2, 3.0}) {
      const double range = share * (is_float ? 1 : 65535);
      CAPTURE(to_string(format), range);
      const Image ours = run_reference(detail::concat("bilateral(7, ", range, ", 2)"), input);
      CHECK(furthest_apart(samples_of(ours), bilateral_formula(samples_of(input), 3, range, 2)) <=
            (is_float ? 1e-5 : 0.6));
    }
  }
}

TEST_CASE("the weights of bytes are near the Gaussian's at every range") {
  for (int step = 0; step < 400; ++step) {
    const double by_difference = 20 * std::pow(0.96, step);
    const detail::ByteWeights weights({1, 0, 0, static_cast<float>(by_difference), 0});
    double worst = 0;
    for (int difference = 0; difference <= 3 * 255; ++difference) {
      const double right = 32767 * std::exp2(-std::pow(difference * by_difference, 2));
      worst = std::max(worst, std::abs(weights.weight(difference, 0) - right) - 0.005 * right);
    }
    CAPTURE(by_difference);
    CHECK(worst <= 0.51);
  }
}

ON_EVERY_BACKEND("a bilateral filter's range and spread change with no compile") {
  Random random(1);
  const Image input = make_image({Format::nv12, 64, 16}, Content::mixed, random);
  Image output(reference_device(), input.info());
  Filter filter(device, Chain::parse("bilateral(7)"), input.info());
  filter.run(input, output);
  CHECK(differences(output, run_reference("bilateral(7, 25.5, 3)", input)) == kNoFault);
  filter.set("bilateral", "range", 140);
  filter.set("bilateral", "spread", 1.5);
  filter.run(input, output);
  CHECK(differences(output, run_reference("bilateral(7, 140, 1.5)", input)) == kNoFault);
}

ON_EVERY_BACKEND("a bilateral filter leaves out NaN and infinity") {
  const double infinity = std::numeric_limits<double>::infinity();
  const Samples result = filtered(device, "bilateral(3, 100)", {Format::grayf32, 5, 1},
                                  {1, std::numeric_limits<double>::quiet_NaN(), 2, infinity, 3});
  CHECK(std::isnan(result[1]));
  CHECK(Samples{result[0], result[2], result[3], result[4]} == Samples{1, 2, infinity, 3});
}

} // namespace rowflow::test
