#pragma once

#include "backends/cpu/rows/plane.hpp"
#include "graph/sample_function.hpp"

namespace rowflow::detail::cpu {

/// Neighbouring point stages on 8-bit samples, as the one function of 256 values that they are.
class FoldedPoints {
public:
  FoldedPoints();

  void add(const SampleFunction& function);
  void add(const Threshold& threshold);

  /// If all that they do is choose between two values by a level from 0 to 254.
  [[nodiscard]] std::optional<Choice> as_choice() const;
  /// In the cheapest form that gives the same.
  [[nodiscard]] Plane applied(Context& context, const Plane& input) const;

private:
  [[nodiscard]] std::optional<Ramp> as_ramp() const;

  ByteTable table_{};
  int stages_ = 0;
  std::optional<Linear> line_; ///< If that is the only stage.
};

Plane linear(Context& context, const Plane& input, Linear line);
/// For samples wider than 8 bits.
Plane curved(const Plane& input, const SampleFunction::Definition& define);
/// For 16-bit samples.
Plane limited(Context& context, const Plane& input, int greatest);
Plane thresholded(Context& context, const Plane& input, Threshold threshold);

} // namespace rowflow::detail::cpu
