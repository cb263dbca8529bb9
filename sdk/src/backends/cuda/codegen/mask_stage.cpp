#include "backends/cuda/budget.hpp"
#include "backends/cuda/codegen/device_stage.hpp"

#include <limits>

namespace rowflow::detail::cuda {
namespace {

/// The lane types of kernels/walk/lanes.cuh that can hold a sum.
enum class Lanes { halves, pair, int32, int64, single };

std::string_view lane_name(Lanes lanes) {
  constexpr std::string_view kNames[] = {"Halves", "Pair", "int", "i64", "float"};
  return kNames[static_cast<int>(lanes)];
}

/// Names the templates of kernels/stages/mask.cuh for one mask.
class MaskWriter {
public:
  MaskWriter(Weights weights, int width, bool is_large, SampleType type, Finish finish)
      : weights_(std::move(weights)), width_(width), is_large_(is_large), type_(type),
        finish_(finish) {
    if (type == SampleType::f32) {
      return;
    }
    const SumRange samples{0, sample_max(type)};
    const SumRange columns = range_of(weights_.column, samples);
    const std::int64_t unit = std::int64_t{1} << weights_.column_shift;
    sum_ = weights_.is_separable()
               ? range_of(weights_.row, {rounded_quotient(columns.lowest, unit),
                                         rounded_quotient(columns.highest, unit)})
               : range_of(weights_.all, samples);
    offset_ = static_cast<int>(finish.offset);
    // Only the wide half of a large mask need leave the packed lanes.
    column_lanes_ = unit == 1 && fits_pairs(columns, 1) ? Lanes::pair : scalar_lanes(columns, unit);
    const auto divisor = static_cast<std::int64_t>(weights_.divisor);
    const bool has_packed_terms = !weights_.is_separable() || column_lanes_ == Lanes::pair;
    if (fits_halves() && unit == 1 && (weights_.is_separable() || !is_large)) {
      lanes_ = column_lanes_ = Lanes::halves;
    } else {
      lanes_ =
          has_packed_terms && fits_pairs(sum_, divisor) ? Lanes::pair : scalar_lanes(sum_, divisor);
    }
  }

  DeviceStage operator()(Orientation way) const {
    if (weights_.is_separable()) {
      const int height = static_cast<int>(weights_.column.size());
      return {"mask", instantiate("SeparableMask", lane_name(column_lanes_),
                                  list(weights_.column, 1, height, way), weights_.column_shift,
                                  lane_name(lanes_), list(weights_.row, width_, 1, way), result())};
    }
    const std::string all =
        list(weights_.all, width_, static_cast<int>(weights_.all.size()) / width_, way);
    if (weights_.all.size() == 1) {
      return {"mask", instantiate("PointMask", lane_name(lanes_), all, result())};
    }
    return {"mask", instantiate(is_large_ ? "LargeMask" : "Mask", lane_name(lanes_), width_, all,
                                result())};
  }

private:
  [[nodiscard]] bool fits_halves() const {
    constexpr int kExactInHalf = 2048;
    return type_ == SampleType::u8 && weights_.divisor == 1 &&
           std::max(-sum_.lowest, sum_.highest) + std::abs(offset_) <= kExactInHalf;
  }

  [[nodiscard]] bool fits_pairs(SumRange sum, std::int64_t divisor) const {
    return type_ == SampleType::u8 && sum.lowest == 0 &&
           sum.highest + divisor / 2 <= std::numeric_limits<std::uint16_t>::max();
  }

  /// Rounding lifts a sum by up to one and a half divisors more than makes it positive, as an
  /// unsigned number.
  [[nodiscard]] Lanes scalar_lanes(SumRange sum, std::int64_t divisor) const {
    const std::int64_t span = sum.highest - sum.lowest + divisor / 2 + std::abs(offset_);
    return span <= std::numeric_limits<std::int32_t>::max() ? Lanes::int32 : Lanes::int64;
  }

  /// As a template argument, a float is its bits.
  [[nodiscard]] int constant(double number) const {
    if (type_ != SampleType::f32) {
      return static_cast<int>(number);
    }
    const auto single = static_cast<float>(number);
    return single == 0 ? 0 : static_cast<int>(bits_of(single));
  }

  [[nodiscard]] std::string list(const std::vector<double>& weights, int width, int height,
                                 Orientation way) const {
    std::vector<int> constants;
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        constants.push_back(constant(
            weights[(way.flip_y ? height - 1 - y : y) * width + (way.flip_x ? width - 1 - x : x)]));
      }
    }
    return instantiate("Weights", join(constants, ", "));
  }

  [[nodiscard]] std::string result() const {
    return type_ == SampleType::f32
               ? instantiate("Scaling", constant(1 / weights_.divisor), finish_.drops_sign,
                             constant(finish_.offset))
               : instantiate("Rounding", device_name(type_), constant(weights_.divisor),
                             sum_.lowest, sum_.highest, finish_.drops_sign, offset_);
  }

  Weights weights_;
  int width_;
  bool is_large_;
  SampleType type_;
  Finish finish_;
  SumRange sum_;
  int offset_ = 0;
  Lanes column_lanes_ = Lanes::single;
  Lanes lanes_ = Lanes::single;
};

} // namespace

DeviceStage mask_stage(const Node& node, Orientation way) {
  const SampleFunction& function = *node.function();
  const auto& sum = std::get<WeightedSum>(function.arithmetic);
  return MaskWriter(sum.weights, 2 * function.radius_x + 1, form_of(node) == WindowForm::large,
                    node.input_layout().type, sum.finish)(way);
}

} // namespace rowflow::detail::cuda
