#pragma once

#include "graph/arithmetic.hpp"
#include "graph/border.hpp"
#include "image/layout.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

namespace rowflow::detail {

/// Shared, because a table can be larger than a frame, and each change of a parameter plans again.
using SharedTable = std::shared_ptr<const std::vector<std::uint8_t>>;

/// The samples around one pixel of one channel, with the border already filled in.
class Window {
public:
  Window(const float* centre, std::ptrdiff_t stride) : centre_(centre), stride_(stride) {}

  double operator()(int dx = 0, int dy = 0) const { return centre_[dy * stride_ + dx]; }
  void move_right(int columns = 1) { centre_ += columns; }

private:
  const float* centre_;
  std::ptrdiff_t stride_;
};

/// Computes each sample from a window of the same channel. A point operator has radius 0.
struct SampleFunction {
  /// Fills `count` samples, from the window of the first.
  using Definition = std::function<void(Window window, float* out, int count)>;

  Definition define;
  SampleArithmetic arithmetic;
  int radius_x = 0;
  int radius_y = 0;
  Border border = Border::replicate;
  /// Its result is no longer a picture of the input's levels, so it has full range and no colour.
  bool makes_new_levels = false;
  float blank = 0; ///< What a blank border is filled with.
  /// Takes the place of `define` on RGB, if the channels depend on each other.
  std::function<void(std::array<Window, 3> windows, const std::array<float*, 3>& out, int count)>
      define_rgb{};

  [[nodiscard]] bool is_point() const { return radius_x == 0 && radius_y == 0; }
  /// The result where the whole window has one value.
  [[nodiscard]] float of_flat(float sample) const {
    const std::vector<float> row(2 * radius_x + 2, sample);
    define(Window(row.data() + radius_x, 0), &sample, 1);
    return sample;
  }
};

template <class Item> SharedTable share(const std::vector<Item>& items) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(items.data());
  return std::make_shared<const std::vector<std::uint8_t>>(first,
                                                           first + items.size() * sizeof(Item));
}

/// A point operator's result for each integer sample, as samples of that type.
inline SharedTable tabulate(const SampleFunction::Definition& define, SampleType type) {
  std::vector<float> samples(sample_max(type) + 1);
  std::iota(samples.begin(), samples.end(), 0.0F);
  std::vector<float> results(samples.size());
  define(Window(samples.data(), 0), results.data(), static_cast<int>(samples.size()));
  return type == SampleType::u8 ? share(std::vector<std::uint8_t>(results.begin(), results.end()))
                                : share(std::vector<std::uint16_t>(results.begin(), results.end()));
}

} // namespace rowflow::detail
