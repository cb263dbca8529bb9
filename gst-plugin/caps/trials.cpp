#include "caps/trials.hpp"

#include "caps/formats.hpp"

#include <rowflow/error.hpp>

#include <utility>

namespace rowflow::gst {
namespace {

/// Any crop or region fits it. If the chain refuses it, planning finds out with the real size.
constexpr Trials::Size kAmpleSize{32768, 32768};

} // namespace

const std::optional<Trials::Result>& Trials::result_of(Format format, Size size, ColorMatrix matrix,
                                                       ColorRange range) {
  const auto [entry, is_new] =
      results_.try_emplace({format, size.width, size.height, matrix, range});
  if (is_new) {
    ImageInfo input{format, size.width, size.height, matrix, range};
    if (is_gray(format) && chain_.has("debayer")) {
      input.mosaic = Mosaic::rggb; // Any will do for a `debayer` that takes it from caps.
    }
    try {
      entry->second = {chain_.output_info(input),
                       chain_.has_before("tensor") ? chain_.tensor_info(input) : std::nullopt};
    } catch (const Error&) {
      entry->second.reset();
    }
  }
  return entry->second;
}

bool Trials::changes_colorimetry(Format format) {
  const auto changes = [&](ColorMatrix matrix, ColorRange range) {
    const std::optional<Result>& result = result_of(format, kAmpleSize, matrix, range);
    return !result || result->image.matrix != matrix || result->image.range != range;
  };
  return changes(ColorMatrix::bt601, ColorRange::full) ||
         changes(ColorMatrix::bt709, ColorRange::limited);
}

Trials::Solution Trials::solve(Format format, const Goal& goal) {
  const auto meets_goal = [&](Size size) {
    const std::optional<Result>& result = result_of(format, size);
    return result && goal.is_met(*result);
  };
  for (Size size : goal.sizes) {
    if (chain_.swaps_axes()) {
      std::swap(size.width, size.height);
    }
    if (meets_goal(size)) {
      const bool follows_input = !meets_goal({2 * size.width, 2 * size.height});
      return {true, follows_input ? std::optional(size) : std::nullopt};
    }
  }
  return {meets_goal(kAmpleSize), std::nullopt};
}

} // namespace rowflow::gst
