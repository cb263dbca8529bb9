// The reference against each operator's formula, in double precision.

#include "adaptive/jobs.hpp"
#include "support/pictures.hpp"
#include "support/resources.hpp"

#include <cmath>
#include <numeric>

namespace rowflow::test {
namespace {

/// Of `formula(index)` from the samples, after saturating.
template <class Formula>
double worst_error(const Samples& actual, double white, const Formula& formula) {
  double worst = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    worst = std::max(worst, std::abs(actual[i] - std::clamp<double>(formula(i), 0, white)));
  }
  return worst;
}

double rounded(double value) { return std::floor(value + 0.5); }

Samples sorted(Samples samples) {
  std::sort(samples.begin(), samples.end());
  return samples;
}

} // namespace

ON_GRAY_PICTURES("equalize equals its formula") {
  const Samples in = samples_of(picture);
  const Samples ranks = sorted(in);
  const auto cdf = [&](double level) {
    return static_cast<double>(std::upper_bound(ranks.begin(), ranks.end(), level) - ranks.begin());
  };
  const double least = cdf(ranks.front());
  const double rest = cdf(ranks.back()) - least;
  CHECK(worst_error(
            samples_of(run_reference("equalize", picture)), white_of(picture), [&](std::size_t i) {
              return rest == 0 ? in[i] : rounded((cdf(in[i]) - least) * white_of(picture) / rest);
            }) == 0);
}

ON_GRAY_PICTURES("autolevel equals its formula") {
  const Samples in = samples_of(picture);
  Samples ranks = sorted(in);
  const bool skips_zeros = picture.info().format == Format::gray16;
  ranks.erase(ranks.begin(),
              std::upper_bound(ranks.begin(), ranks.end() - 1, skips_zeros ? 0 : -1));
  const double low = ranks[(ranks.size() * 30 + 99) / 100 - 1];
  const double high = ranks[(ranks.size() * 99 + 99) / 100 - 1];
  const double span = std::max(high - low, 255.0 / 8);
  const double start = std::clamp((low + high - span) / 2, 0.0, white_of(picture) - span);
  CHECK(worst_error(samples_of(run_reference("autolevel(30, 99)", picture)), 255,
                    [&](std::size_t i) { return rounded((in[i] - start) * 255 / span); }) == 0);
}

ON_GRAY_PICTURES("motion is its formula, rounded, over many frames") {
  Frames frames(reference_device(), "motion", picture.info());
  Image frame = run_reference("copy", picture);
  Samples average = samples_of(frame);
  for (int i = 0; i < 12; ++i) {
    const Samples in = samples_of(frame);
    CHECK(worst_error(frames.next(frame), white_of(picture), [&](std::size_t at) {
            const double difference = in[at] - average[at];
            average[at] += 0.05 * difference;
            return std::abs(difference);
          }) < 0.55);
    frame = run_reference(i % 3 == 0 ? "flip(horizontal)" : "gain(1.02)", frame);
  }
}

ON_GRAY_PICTURES("flatfield is its formula, rounded") {
  const ImageInfo& info = picture.info();
  const auto levels = [&](const char* name) {
    const Image file = load(reference_device(), field_file(name, info.width, info.height));
    Samples samples = samples_of(file);
    for (double& sample : samples) {
      sample *= white_of(picture) / white_of(file);
    }
    return samples;
  };
  const Samples in = samples_of(picture);
  const Samples flat = levels("flat.pgm");
  const Samples dark = levels("dark.png");
  const double mean = (std::accumulate(flat.begin(), flat.end(), 0.0) -
                       std::accumulate(dark.begin(), dark.end(), 0.0)) /
                      static_cast<double>(in.size());
  CHECK(worst_error(
            samples_of(run_reference(fitted("flatfield('?flat.pgm', '?dark.png')", info), picture)),
            white_of(picture), [&](std::size_t i) {
              return (in[i] - dark[i]) * (flat[i] > dark[i] ? mean / (flat[i] - dark[i]) : 1);
            }) < 0.55);
}

ON_GRAY_PICTURES("pixelate equals its formula") {
  const int width = picture.info().width;
  const int height = picture.info().height;
  const Samples in = samples_of(picture);
  const int left = std::min(2, width - 1); // A region must cover something.
  const auto formula = [&](std::size_t i) {
    const int x = static_cast<int>(i) % width;
    const int y = static_cast<int>(i) / width;
    if (x < left || y >= 70) {
      return in[i];
    }
    double sum = 0;
    int count = 0;
    for (int row = y - y % 6; row < std::min(y - y % 6 + 6, height); ++row) {
      for (int column = x - x % 6; column < std::min(x - x % 6 + 6, width); ++column, ++count) {
        sum += in[row * width + column];
      }
    }
    return rounded(sum / count);
  };
  CHECK(worst_error(samples_of(run_reference(
                        "pixelate(6, [" + std::to_string(left) + " 0 9999 70])", picture)),
                    white_of(picture), formula) == 0);
}

} // namespace rowflow::test
