#include "operators/authoring.hpp"

#include <limits>

namespace rowflow::detail {
namespace {

double gradient_x(Window in) {
  return in(1, -1) + 2 * in(1, 0) + in(1, 1) - in(-1, -1) - 2 * in(-1, 0) - in(-1, 1);
}

double gradient_y(Window in) {
  return in(-1, 1) + 2 * in(0, 1) + in(1, 1) - in(-1, -1) - 2 * in(0, -1) - in(1, -1);
}

NodeKind bind_sobel(const Stage& stage, const ImageInfo& input) {
  const SampleType type = sample_type(input);
  const bool is_l1 = stage.word("norm") == "l1";
  const auto formula = [type, is_l1](Window in) {
    const double gx = gradient_x(in);
    const double gy = gradient_y(in);
    if (is_l1) {
      return std::abs(gx) + std::abs(gy);
    }
    const double root = std::sqrt(gx * gx + gy * gy);
    return type == SampleType::f32 ? root : std::floor(root);
  };
  return SampleFunction{per_sample(type, formula), Gradient{is_l1}, 1, 1, border_of(stage), true};
}

} // namespace

std::vector<Operator> gradient_operators() {
  return {Operator{"sobel",
                   "Gives the strength of edges in any direction; chroma becomes neutral",
                   "sobel",
                   Effect::samples,
                   {Parameter::choice("norm", {"l2", "l1"},
                                      "l2 is floor(sqrt(gx^2 + gy^2)), and l1 is abs(gx) + abs(gy)")
                        .or_default("l2"),
                    border_parameter()},
                   one_node(bind_sobel)}
              .with(kStrengthOfLuma)};
}

} // namespace rowflow::detail
