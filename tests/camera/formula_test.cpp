// The reference against each operator's formula in double precision.

#include "common/text.hpp"
#include "graph/border.hpp"
#include "support/pictures.hpp"

#include <algorithm>
#include <cmath>

namespace rowflow::test {
namespace {

using detail::concat;

class Exact {
public:
  explicit Exact(const Image& picture)
      : width(picture.info().width), height(picture.info().height), channels(channels_of(picture)),
        white(sample_size(picture.info().format) == 1 ? 255 : 65535),
        samples_(samples_of(picture)) {}

  double operator()(int x, int y, int channel) const {
    return samples_[(std::size_t{1} * y * width + x) * channels + channel];
  }

  int width;
  int height;
  int channels;
  double white;

private:
  Samples samples_;
};

/// The largest distance of the chain's result from `formula(x, y, channel)`, saturated.
template <class Formula>
double error_of(const std::string& chain, const Image& picture, const Formula& formula) {
  const Exact result(run_reference(chain, picture));
  double worst = 0;
  for (int y = 0; y < result.height; ++y) {
    for (int i = 0; i < result.width * result.channels; ++i) {
      const int x = i / result.channels;
      const int channel = i % result.channels;
      worst =
          std::max(worst, std::abs(result(x, y, channel) -
                                   std::clamp<double>(formula(x, y, channel), 0, result.white)));
    }
  }
  return worst;
}

/// The pixels that pixel `at` of `output` takes of `input`, and their weights.
using Weights = std::vector<std::pair<int, double>>;

Weights weights_of(std::string_view method, int at, int input, int output) {
  const double scale = 1.0 * input / output;
  if (method == "nearest") {
    return {{(2 * at + 1) * input / (2 * output), 1}};
  }
  if (method == "linear") {
    const double centre = std::clamp((at + 0.5) * scale - 0.5, 0.0, input - 1.0);
    const int first = static_cast<int>(centre);
    return {{first, first + 1 - centre}, {std::min(first + 1, input - 1), centre - first}};
  }
  Weights weights;
  for (int i = static_cast<int>(at * scale); i < input && i < (at + 1) * scale; ++i) {
    weights.emplace_back(
        i, (std::min(i + 1.0, (at + 1) * scale) - std::max<double>(i, at * scale)) / scale);
  }
  return weights;
}

} // namespace

ON_PICTURES("resize is within 1 of the exact result") {
  const Exact in(picture);
  for (const char* method : {"nearest", "linear", "area"}) {
    for (const auto& size : {std::pair{57, 31}, {in.width / 2, in.height / 2}, {701, 160}}) {
      const std::string chain =
          concat("resize(", size.first, ", ", size.second, ", method=", method, ')');
      CAPTURE(chain);
      CHECK(error_of(chain, picture, [&](int x, int y, int channel) {
              double sum = 0;
              for (const auto& [row, down] : weights_of(method, y, in.height, size.second)) {
                for (const auto& [column, across] : weights_of(method, x, in.width, size.first)) {
                  sum += down * across * in(column, row, channel);
                }
              }
              return sum;
            }) < 0.7);
    }
  }
}

ON_PICTURES("gamma rounds exactly") {
  const Exact in(picture);
  CHECK(error_of("gamma(2.2)", picture, [&](int x, int y, int channel) {
          return in.white * std::pow(in(x, y, channel) / in.white, 1 / 2.2);
        }) <= 0.5);
}

ON_PICTURES("a tensor is its formula to single precision") {
  const Exact in(picture);
  const Samples tensor = samples_of(run_reference("tensor(0.45, 0.225)", picture));
  REQUIRE(tensor.size() == std::size_t{1} * in.width * in.height * in.channels);
  double worst = 0;
  for (int i = 0; i < static_cast<int>(tensor.size()); ++i) {
    const double sample = in(i % in.width, i / in.width % in.height, i / in.width / in.height);
    worst = std::max(worst, std::abs(tensor[i] - (sample / in.white - 0.45) / 0.225));
  }
  CHECK(worst < 1e-6);
}

ON_PICTURES("balances and matrices are within 1") {
  const Image colour = channels_of(picture) == 3 ? run_reference("copy", picture)
                                                 : run_reference("debayer(grbg)", picture);
  const Exact in(colour);
  const double clipped = in.white * 250 / 255;
  double sums[3] = {};
  for (int i = 0; i < in.width * in.height * 3; ++i) {
    const auto at = [&](int channel) { return in(i / 3 % in.width, i / 3 / in.width, channel); };
    sums[i % 3] += std::max({at(0), at(1), at(2)}) < clipped ? at(i % 3) : 0;
  }
  CHECK(error_of("white_balance(auto)", colour, [&](int x, int y, int channel) {
          const double sample = in(x, y, channel);
          return std::max(sums[1] / sums[channel] * sample, sample >= clipped ? sample : 0);
        }) < 0.6);
  const double matrix[3][3] = {{1.6, -0.4, -0.2}, {-0.3, 1.5, -0.2}, {0, -0.5, 1.5}};
  CHECK(error_of("color_matrix([1.6 -0.4 -0.2; -0.3 1.5 -0.2; 0 -0.5 1.5])", colour,
                 [&](int x, int y, int channel) {
                   return matrix[channel][0] * in(x, y, 0) + matrix[channel][1] * in(x, y, 1) +
                          matrix[channel][2] * in(x, y, 2);
                 }) < 0.6);
}

ON_PICTURES("malvar has the masks of its paper") {
  // In eighths, by the distance across and down from the centre.
  using Mask = std::array<std::array<double, 3>, 3>;
  constexpr Mask kItself{{{8, 0, 0}}};
  constexpr Mask kGreen{{{4, 2, -1}, {2, 0, 0}, {-1, 0, 0}}};
  constexpr Mask kFromRow{{{5, 0, 0.5}, {4, -1, 0}, {-1, 0, 0}}};
  constexpr Mask kFromColumn{{{5, 4, -1}, {0, -1, 0}, {0.5, 0, 0}}};
  constexpr Mask kFromCorners{{{6, 0, -1.5}, {0, 2, 0}, {-1.5, 0, 0}}};
  const Image mosaic = run_reference("gray", picture);
  const Exact in(mosaic);
  CHECK(error_of("debayer(rggb, method=malvar)", mosaic, [&](int x, int y, int channel) {
          const bool in_its_column = x % 2 == channel / 2;
          const bool in_its_row = y % 2 == channel / 2;
          const Mask& mask = channel == 1 ? ((x + y) % 2 == 1 ? kItself : kGreen)
                             : in_its_row ? (in_its_column ? kItself : kFromRow)
                                          : (in_its_column ? kFromColumn : kFromCorners);
          double sum = 0;
          for (int i = 0; i < 25; ++i) {
            const int dx = i % 5 - 2;
            const int dy = i / 5 - 2;
            sum += mask[std::abs(dx)][std::abs(dy)] *
                   in(detail::inside(x + dx, in.width, detail::Border::reflect),
                      detail::inside(y + dy, in.height, detail::Border::reflect), 0);
          }
          return sum / 8;
        }) <= 0.5);
}

ON_PICTURES("a sensor's levels are within 1") {
  const Image mosaic = run_reference("gray | convert(gray16)", picture);
  // This gain takes the brightest samples a little beyond their 11 bits.
  const Exact in(run_reference("gain(0.035)", mosaic));
  const Exact out(run_reference("gain(0.035) | debayer(grbg, bits=10, shift=1, black=25)", mosaic));
  double worst = 0;
  for (int y = 0; y < in.height; ++y) {
    for (int x = y % 2; x < in.width; x += 2) {
      const double exact = (std::floor(in(x, y, 0) / 2) - 25) / (1023 - 25) * 65535;
      worst = std::max(worst, std::abs(out(x, y, 1) - std::clamp(exact, 0.0, 65535.0)));
    }
  }
  CHECK(worst < 0.6);
}

} // namespace rowflow::test
