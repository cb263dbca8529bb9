#pragma once

#include "graph/sample_function.hpp"
#include "image/box.hpp"
#include "shared/arguments.cuh"

namespace rowflow::detail {

/// (sample - dark) * gain in single precision, rounded twice, and then to the nearest integer.
struct FlatFieldOperation {
  /// For the GPU: the table of kernels/shared/gain_map.cuh.
  SharedTable levels;
  /// For the host, what that table gives: each channel's gains, and then with `has_dark` each one's
  /// dark levels.
  SharedTable planes;
  int width = 0;
  int rows = 0;     ///< 1 if one line serves every row.
  int channels = 0; ///< 1 if one serves every channel.
  bool has_dark = false;
  bool has_byte_levels = false;

  /// `y` may count on through the frames of a stream.
  [[nodiscard]] const float* gains(int channel, std::int64_t y) const {
    return row(channel % channels, y);
  }
  /// Null if there are none.
  [[nodiscard]] const float* darks(int channel, std::int64_t y) const {
    return has_dark ? row(channels + channel % channels, y) : nullptr;
  }

private:
  [[nodiscard]] const float* row(int plane, std::int64_t y) const {
    return reinterpret_cast<const float*>(planes->data()) +
           (std::int64_t{plane} * rows + (y % rows + rows) % rows) * kernels::field_pitch(width);
  }
};

struct PaletteOperation {
  SharedTable colours; ///< Four bytes for each level: R, G, B and 0.
};

/// Gives each pixel of some regions the mean of its block. Blocks start at the frame's top left.
struct PixelateOperation {
  int block = 0;
  bool takes_frame_regions = false;
  /// Hidden unless it takes a frame's regions, and the frame comes with a list.
  std::vector<Rect> regions{};
  bool is_listed = false;            ///< The chain's text has those rectangles.
  std::optional<Size> drawn_on = {}; ///< The size of the chain's input that the text is for.
};

} // namespace rowflow::detail
