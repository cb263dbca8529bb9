#include "operators/authoring.hpp"
#include "operators/table.hpp"

#include <limits>

namespace rowflow::detail {
namespace {

double gradient_x(Window in) {
  return in(1, -1) + 2 * in(1, 0) + in(1, 1) - in(-1, -1) - 2 * in(-1, 0) - in(-1, 1);
}

double gradient_y(Window in) {
  return in(-1, 1) + 2 * in(0, 1) + in(1, 1) - in(-1, -1) - 2 * in(0, -1) - in(1, -1);
}

/// A floored root exceeds the level exactly when its square reaches (level + 1)^2, so a threshold
/// needs no root. A root that saturates never exceeds 255.
DeviceStage sobel_above(const Cut& cut) {
  const int least_root = integer_level(cut.level, SampleType::u8) + 1;
  const float least_square = least_root > sample_max(SampleType::u8)
                                 ? std::numeric_limits<float>::max()
                                 : static_cast<float>(least_root * least_root);
  return {instantiate("SobelAbove", cut.invert), {bits_of(least_square)}};
}

Operation bind_sobel(const Stage& stage, const ImageInfo& input) {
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
  SampleOperation operation{
      per_sample(type, formula),
      Gradient{is_l1},
      symmetric({instantiate(is_l1 ? "SobelL1" : "SobelL2", device_name(type))}),
      1,
      1,
      border_of(stage),
      true};
  // A blank border is blanked before the threshold sees it, so that pair cannot be one stage.
  if (type == SampleType::u8 && !is_l1 && operation.border != Border::blank) {
    operation.device_with_cut = sobel_above;
    operation.registers = 72;
  }
  return operation;
}

} // namespace

std::vector<Operator> gradient_operators() {
  return {{"sobel",
           "Gives the strength of edges in any direction; chroma becomes neutral",
           "sobel",
           Effect::samples,
           {Parameter::choice("norm", {"l2", "l1"},
                              "l2 is floor(sqrt(gx^2 + gy^2)), and l1 is abs(gx) + abs(gy)")
                .or_default("l2"),
            border_parameter()},
           bind_sobel}};
}

} // namespace rowflow::detail
