#pragma once

#include "common/text.hpp"
#include "operators/operator.hpp"
#include "operators/parse.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <string>

// What operator definitions have in common.

namespace rowflow::detail {

inline SampleType sample_type(const ImageInfo& info) { return layout_of(info.format).type; }

/// For integer samples a formula's exact value is rounded, halves upward, and saturated.
inline float nearest_sample(double exact, SampleType type) {
  const double max = sample_max(type);
  return static_cast<float>(
      type == SampleType::f32 ? exact : std::floor(std::clamp(exact, 0.0, max) + 0.5));
}

/// A row function from a formula for one sample.
template <class Formula> auto per_sample(SampleType type, Formula formula) {
  return [type, formula](Window window, float* out, int count) {
    for (int x = 0; x < count; ++x, window.move_right()) {
      out[x] = nearest_sample(formula(window), type);
    }
  };
}

/// The same for a window that separates: `down` reduces one of its columns to a number, and
/// `across` takes those of all `width` columns. Neighbouring windows share them.
template <class Down, class Across>
auto per_column(SampleType type, int width, Down down, Across across) {
  return [=](Window window, float* out, int count) {
    std::array<std::invoke_result_t<Down, Window>, kMaxMaskSide> columns{};
    window.move_right(-(width / 2));
    for (int x = 1 - width; x < count; ++x, window.move_right()) {
      std::copy_n(columns.begin() + 1, width - 1, columns.begin());
      columns[width - 1] = down(window);
      if (x >= 0) {
        out[x] = nearest_sample(across(columns.data()), type);
      }
    }
  };
}

/// For a stage that is the same whichever way round the frame lies.
inline auto symmetric(DeviceStage stage) {
  return [stage = std::move(stage)](Orientation /*orientation*/) { return stage; };
}

/// Such as `Name<1, true>`.
template <class... Constants>
std::string instantiate(std::string_view name, const Constants&... constants) {
  return concat(name, '<', join(std::vector<std::string>{concat(constants)...}, ", "), '>');
}

inline std::uint32_t bits_of(float value) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

template <class Item> std::vector<std::uint8_t> bytes_of(const std::vector<Item>& items) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(items.data());
  return {first, first + items.size() * sizeof(Item)};
}

inline SharedTable share(std::vector<std::uint8_t> bytes) {
  return std::make_shared<const std::vector<std::uint8_t>>(std::move(bytes));
}

/// What an operator that works on gray or on luma takes.
struct GrayInput {
  SampleType deepest;

  [[nodiscard]] std::optional<Format> format(Format input) const {
    const Layout& layout = layout_of(input);
    return layout.family != Family::rgb && layout.type <= deepest ? std::optional(input)
                                                                  : std::nullopt;
  }

  void require(const ImageInfo& input) const {
    if (layout_of(input.format).family == Family::rgb) {
      fail(ErrorCode::invalid_chain, "it needs gray or YUV. Put gray first.");
    }
    if (!format(input.format)) {
      fail(ErrorCode::invalid_chain, deepest == SampleType::u8
                                         ? "it needs 8 bits. Put autolevel or convert(gray8) first."
                                         : "it needs integers. Put convert(gray16) first.");
    }
  }
};

/// For a prelude, from text of our own.
inline Stage stage_from(std::string_view text) { return parse_stages(text).front(); }

/// The kernels' name for a sample type.
inline std::string_view device_name(SampleType type) {
  return type == SampleType::u8 ? "u8" : type == SampleType::u16 ? "u16" : "float";
}

/// The integer level that samples of `type` exceed exactly when they exceed `level`.
inline int integer_level(double level, SampleType type) {
  return static_cast<int>(std::clamp<double>(std::floor(level), -1, sample_max(type)));
}

/// The float that other floats exceed exactly when they exceed `level`.
inline float float_level(double level) {
  const auto nearest = static_cast<float>(level);
  return nearest > level ? std::nextafter(nearest, std::numeric_limits<float>::lowest()) : nearest;
}

inline Parameter size_parameter(int least = 1, int most = kMaxMaskSide) {
  return Parameter::odd_integer("size", least, most, "The side of the window");
}

inline Parameter border_parameter() {
  return Parameter::choice("border", {"replicate", "reflect", "blank"},
                           "At the edge: repeat the last pixel, mirror about it, or give 0")
      .or_default("replicate");
}

inline Border border_of(const Stage& stage) {
  const std::string& border = stage.word("border");
  return border == "replicate" ? Border::replicate
         : border == "reflect" ? Border::reflect
                               : Border::blank;
}

} // namespace rowflow::detail
