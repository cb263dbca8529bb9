#pragma once

#include "common/arithmetic.hpp"
#include "common/text.hpp"
#include "graph/kinds.hpp"
#include "graph/sample_function.hpp"
#include "graph/weights.hpp"
#include "image/levels.hpp"
#include "operators/operator.hpp"
#include "operators/picture.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <string>

// What operator definitions have in common.

namespace rowflow::detail {

/// The lowering of an operator that is one node, or one `SampleFilter`, which
/// `bind(stage, input's info)` gives.
template <class Bind> LowerFunction one_node(Bind bind) {
  return [bind](Graph& graph, const Stage& stage, const Value& input) -> const Value& {
    return add_to_picture(graph, bind(stage, input.info), input);
  };
}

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
    std::array<std::invoke_result_t<Down, Window>, kMaxSquareSide> columns{};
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

inline constexpr OnYuv kStrengthOfLuma{
    OnYuv::full_range_grays,
    "On YUV it goes by stored luma alone, whose steps are 14% smaller in limited range. The result "
    "is a gray picture in full range."};

inline Parameter size_parameter(int least = 1, int most = kMaxMaskSide) {
  return Parameter::odd_integer("size", least, most, "The side of the window");
}

inline Parameter border_parameter() {
  return Parameter::choice("border", {"replicate", "reflect", "blank"},
                           "At the edge: repeat the last pixel, mirror about it, or give black")
      .or_default("replicate");
}

inline Border border_of(const Stage& stage) {
  const std::string& border = stage.word("border");
  return border == "replicate" ? Border::replicate
         : border == "reflect" ? Border::reflect
                               : Border::blank;
}

/// 0.299, 0.587 and 0.114 in 15 bits, as OpenCV has them.
inline constexpr ToGray kGrayOfRgb{{9798, 19235, 3735}};

inline bool has_alpha(Format format) {
  return format == Format::rgba || format == Format::bgra || format == Format::rgba64;
}

/// The node that converts between two formats of one size, by each side's matrix and range.
NodeKind conversion(const ImageInfo& input, ImageInfo output);

/// sample * factor + offset, rounded.
SampleFunction gain_function(double factor, double offset, SampleType type);
/// sample + value.
SampleFunction add_function(double value, SampleType type);
/// Multiplies chroma's distance from neutral, as a gain on R, G and B would.
SampleFunction chroma_gain(double factor, const ImageInfo& input);

/// A mask on the stored values of one channel.
SampleFunction convolution(const Mask& mask, SampleType type, Border border, Finish finish = {});
/// A mask on a picture: from its black, and on its colour too.
SampleFilter mask_filter(const Mask& mask, const ImageInfo& input, Border border,
                         Finish finish = {});
/// Whether a window with this longest side spans 3 samples of chroma, and so can smooth that.
inline bool reaches_chroma(int side, const ImageInfo& input) {
  return is_yuv(input) && side >> layout_of(input.format).components[1].shift_x >= 3;
}

} // namespace rowflow::detail
