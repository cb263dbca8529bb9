#include "graph/bilateral.hpp"

#include "operators/authoring.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace rowflow::detail {
namespace {

constexpr double kMaxRange = 1e6;
constexpr double kMaxSpread = 1000;

/// What one level of luma, and one of U or of V, add to the differences of R, G and B. The second
/// is within 5% for every matrix.
constexpr double kRgbLevelsOfLuma = 3;
constexpr double kRgbLevelsOfChroma = 2.1;

/// The filter on `kChannels` channels that share their weights.
template <std::size_t kChannels> class Smoother {
public:
  using Windows = std::array<Window, kChannels>;
  using Pixel = std::array<float, kChannels>;

  Smoother(const Bilateral& filter, SampleType type)
      : filter_(filter), bytes_(filter), neighbours_(filter.neighbours()), type_(type) {
    for (const Bilateral::Neighbour& neighbour : neighbours_) {
      exponents_.push_back(bytes_.exponent_at(neighbour.squared_distance));
    }
  }

  void operator()(Windows in, const std::array<float*, kChannels>& out, int count) const {
    for (int x = 0; x < count; ++x) {
      const Pixel means = type_ == SampleType::u8 ? of_bytes(in) : of_reals(in);
      for (std::size_t channel = 0; channel < kChannels; ++channel) {
        const float mean = means[channel];
        const auto white = static_cast<float>(sample_max(type_));
        out[channel][x] =
            type_ == SampleType::f32 ? mean : std::floor(std::clamp(mean + 0.5F, 0.0F, white));
        in[channel].move_right();
      }
    }
  }

private:
  [[nodiscard]] Pixel of_bytes(const Windows& in) const {
    std::array<int, kChannels> sums{};
    int total = 0;
    const auto add = [&](int dx, int dy, int weight) {
      total += weight;
      for (std::size_t channel = 0; channel < kChannels; ++channel) {
        sums[channel] += weight * static_cast<int>(in[channel](dx, dy));
      }
    };
    add(0, 0, kernels::kCentreWeight);
    for (std::size_t i = 0; i < neighbours_.size(); ++i) {
      const int dx = neighbours_[i].dx;
      const int dy = neighbours_[i].dy;
      int difference = 0;
      for (const Window& channel : in) {
        difference += static_cast<int>(std::abs(channel(dx, dy) - channel()));
      }
      add(dx, dy, bytes_.weight(difference, exponents_[i]));
    }
    Pixel means{};
    std::transform(sums.begin(), sums.end(), means.begin(),
                   [=](int sum) { return static_cast<float>(sum) / static_cast<float>(total); });
    return means;
  }

  [[nodiscard]] Pixel of_reals(const Windows& in) const {
    Pixel sums{};
    float total = 1;
    for (const auto& [dx, dy, squared_distance] : neighbours_) {
      Pixel steps{};
      float difference = 0;
      for (std::size_t channel = 0; channel < kChannels; ++channel) {
        steps[channel] =
            static_cast<float>(in[channel](dx, dy)) - static_cast<float>(in[channel]());
        difference += std::abs(steps[channel]);
      }
      const float scaled = difference * filter_.by_difference;
      const float exponent =
          scaled * scaled + static_cast<float>(squared_distance) * filter_.by_distance;
      if (exponent < kernels::kFaintestExponent) {
        const float whole = exponent + kernels::kRoundingLift - kernels::kRoundingLift;
        const float weight =
            std::ldexp(kernels::two_to_the(whole - exponent), -static_cast<int>(whole));
        total += weight;
        for (std::size_t channel = 0; channel < kChannels; ++channel) {
          sums[channel] += weight * steps[channel];
        }
      }
    }
    for (std::size_t channel = 0; channel < kChannels; ++channel) {
      sums[channel] = static_cast<float>(in[channel]()) + sums[channel] / total;
    }
    return sums;
  }

  Bilateral filter_;
  ByteWeights bytes_;
  std::vector<Bilateral::Neighbour> neighbours_;
  std::vector<int> exponents_; ///< Of their places, for bytes.
  SampleType type_;
};

/// What a distance is multiplied by so that 2^-(its square) is a Gaussian of this deviation.
double scale_for(double deviation) {
  constexpr double kLargestScale = 1e15; // Its square is still a float.
  return std::min(std::sqrt(0.5 / std::log(2.0)) / deviation, kLargestScale);
}

/// `range` is in stored levels of the plane.
SampleFunction bilateral_function(const Stage& stage, SampleType type, const Component& plane,
                                  double range, Border border) {
  const int radius = stage.integer("size") / 2;
  const double spread = stage.number("spread") > 0 ? stage.number("spread") : radius;
  const Bilateral filter{radius, plane.shift_x, plane.shift_y, static_cast<float>(scale_for(range)),
                         static_cast<float>(std::pow(scale_for(spread), 2))};
  const auto define = [alone = Smoother<1>(filter, type)](Window in, float* out, int count) {
    alone({in}, {out}, count);
  };
  SampleFunction function{define, filter, radius >> plane.shift_x, radius >> plane.shift_y, border};
  function.define_rgb = Smoother<3>(filter, type);
  return function;
}

SampleFilter bind_bilateral(const Stage& stage, const ImageInfo& input) {
  const SampleType type = sample_type(input);
  const Levels levels(input);
  const double range = stage.number("range") > 0 ? stage.number("range") : levels.peak / 10;
  const Border border = border_of(stage);
  SampleFilter filter{{bilateral_function(
      stage, type, {}, range * levels.scale() / (is_yuv(input) ? kRgbLevelsOfLuma : 1), border)}};
  if (is_yuv(input)) {
    const Component& plane = layout_of(input.format).components[1];
    if (stage.integer("size") / 2 >> plane.shift_x > 0) {
      filter.chroma.push_back(bilateral_function(
          stage, type, plane, range * levels.chroma_span / levels.peak / kRgbLevelsOfChroma,
          border == Border::blank ? Border::replicate : border));
    }
  }
  return filter;
}

} // namespace

std::vector<Operator> bilateral_operators() {
  return {
      Operator{"bilateral",
               "Smooths and keeps edges, by a mean of the neighbours that are near and alike",
               "bilateral(7)",
               Effect::samples,
               {size_parameter(3, kMaxBilateralSide),
                Parameter::number("range", 0, kMaxRange,
                                  "The standard deviation of differences, in levels summed over R, "
                                  "G and B; 0 picks a tenth of white")
                    .or_default("0")
                    .adjustable(),
                Parameter::number("spread", 0, kMaxSpread,
                                  "The standard deviation in pixels; 0 picks the window's radius")
                    .or_default("0")
                    .adjustable(),
                border_parameter()},
               one_node(bind_bilateral)}
          .with(OnYuv{OnYuv::grays, "On YUV it smooths Y, U and V apart, so an edge in one does "
                                    "not shield the others."})};
}

} // namespace rowflow::detail
