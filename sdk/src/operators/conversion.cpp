#include "operators/authoring.hpp"

#include <array>
#include <cmath>

namespace rowflow::detail {
namespace {

/// Three channels, each as weights of three others and an offset.
using Affine = std::array<std::array<double, 4>, 3>;

constexpr Affine kIdentity{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

Affine operator*(const Affine& second, const Affine& first) {
  Affine product{};
  for (int row = 0; row < 3; ++row) {
    product[row][3] = second[row][3];
    for (int column = 0; column < 4; ++column) {
      for (int k = 0; k < 3; ++k) {
        product[row][column] += second[row][k] * first[k][column];
      }
    }
  }
  return product;
}

/// The shares of red, green and blue in luma.
struct Luma {
  explicit Luma(ColorMatrix matrix)
      : red(matrix == ColorMatrix::bt601   ? 0.299
            : matrix == ColorMatrix::bt709 ? 0.2126
                                           : 0.2627),
        blue(matrix == ColorMatrix::bt601   ? 0.114
             : matrix == ColorMatrix::bt709 ? 0.0722
                                            : 0.0593),
        green(1 - red - blue) {}

  [[nodiscard]] Affine from_rgb() const {
    const double u = 0.5 / (1 - blue);
    const double v = 0.5 / (1 - red);
    return {
        {{red, green, blue, 0}, {-red * u, -green * u, 0.5, 0}, {0.5, -green * v, -blue * v, 0}}};
  }

  [[nodiscard]] Affine to_rgb() const {
    const double u = 2 * (1 - blue);
    const double v = 2 * (1 - red);
    return {{{1, 0, v, 0}, {1, -blue * u / green, -red * v / green, 0}, {1, u, 0, 0}}};
  }

  double red;
  double blue;
  double green;
};

/// From signals of 0 to 1, or -0.5 to 0.5 for chroma, to samples.
Affine quantisation(const ImageInfo& info) {
  const Levels levels(info);
  Affine affine{};
  for (int channel = 0; channel < 3; ++channel) {
    const bool is_chroma = is_yuv(info) && channel > 0;
    affine[channel][channel] = is_chroma ? levels.chroma_span : levels.span();
    affine[channel][3] = is_chroma ? levels.neutral : levels.black;
  }
  return affine;
}

Affine inverse_of_scaling(const Affine& scaling) {
  Affine inverse{};
  for (int channel = 0; channel < 3; ++channel) {
    inverse[channel][channel] = 1 / scaling[channel][channel];
    inverse[channel][3] = -scaling[channel][3] / scaling[channel][channel];
  }
  return inverse;
}

Affine between_signals(const ImageInfo& input, const ImageInfo& output) {
  const Family from = layout_of(input.format).family;
  const Family to = layout_of(output.format).family;
  if (from != Family::rgb && to == Family::gray) {
    return kIdentity;
  }
  const Affine gray_to_rgb{{{1, 0, 0, 0}, {1, 0, 0, 0}, {1, 0, 0, 0}}};
  const Affine to_rgb = from == Family::rgb   ? kIdentity
                        : from == Family::yuv ? Luma(input.matrix).to_rgb()
                                              : gray_to_rgb;
  return (to == Family::rgb ? kIdentity : Luma(output.matrix).from_rgb()) * to_rgb;
}

/// What should be exactly 0 or 1 must come out so, for a channel to pass unchanged.
float snapped(double value) {
  return static_cast<float>(std::abs(value - std::round(value)) < 1e-9 ? std::round(value) + 0.0
                                                                       : value);
}

} // namespace

NodeKind conversion(const ImageInfo& input, ImageInfo output) {
  if (input.format == output.format && input.matrix == output.matrix &&
      input.range == output.range && input.bits == output.bits) {
    return Copy{};
  }
  const Layout& from = layout_of(input.format);
  const Layout& to = layout_of(output.format);
  // Chroma that is averaged down lies in the middle of its pixels.
  output.siting = {from.components.back().shift_x > 0 ? input.siting.x : 0.5F,
                   from.components.back().shift_y > 0 ? input.siting.y : 0.5F};
  const Affine affine = quantisation(output) * between_signals(input, output) *
                        inverse_of_scaling(quantisation(input));
  const bool needs_three =
      from.family == Family::rgb || (from.family == Family::yuv && to.family != Family::gray);
  const float half = to.type == SampleType::f32 ? 0 : 0.5F;

  Convert operation{output, {}, std::nullopt};
  for (int channel = 0; channel < (to.family == Family::gray ? 1 : 3); ++channel) {
    Blend& blend = operation.channels.emplace_back(Blend{{}, snapped(affine[channel][3]) + half});
    for (int k = 0; k < (needs_three ? 3 : 1); ++k) {
      blend.weights.push_back(snapped(affine[channel][k]));
    }
  }
  if (has_alpha(input.format) && has_alpha(output.format)) {
    operation.alpha = Blend{{snapped(1.0 * sample_max(to.type) / sample_max(from.type))}, half};
  }
  return operation;
}

} // namespace rowflow::detail
