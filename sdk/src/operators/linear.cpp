#include "operators/authoring.hpp"

namespace rowflow::detail {

/// Every back end does exactly this, in single precision: a multiply, an add, and for integers a
/// floor. The half that makes the floor a rounding is part of the offset.
SampleFunction gain_function(double factor, double offset, SampleType type) {
  const bool rounds = type != SampleType::f32;
  const Linear line{static_cast<float>(factor), static_cast<float>(offset + (rounds ? 0.5 : 0))};
  const auto formula = [line, rounds](Window in) {
    const float result = static_cast<float>(in()) * line.factor + line.offset;
    return rounds ? std::floor(result) : result;
  };
  return {per_sample(type, formula), line};
}

SampleFunction add_function(double value, SampleType type) {
  if (const double max = sample_max(type); type != SampleType::f32) {
    value = std::clamp(std::floor(value + 0.5), -max, max);
  }
  return {per_sample(type, [value](Window in) { return in() + value; }),
          Linear{1, static_cast<float>(value), 0, Linear::offset_only}};
}

SampleFunction chroma_gain(double factor, const ImageInfo& input) {
  // Up to here single precision leaves neutral exactly as it is.
  constexpr double kLargestProduct = 1 << 20;
  const double neutral = Levels(input).neutral;
  factor = std::clamp(factor, -kLargestProduct / neutral, kLargestProduct / neutral);
  return gain_function(factor, neutral * (1 - factor), sample_type(input));
}

} // namespace rowflow::detail
