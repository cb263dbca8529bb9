#pragma once

#include "image/layout.hpp"
#include "shared/resampling.cuh"

#include <functional>
#include <memory>
#include <variant>
#include <vector>

namespace rowflow::detail {

/// One direction of a resize, in one plane.
struct Axis {
  std::vector<kernels::AxisTap> taps; ///< For each column or row of the output.
  kernels::Scale scale;
};

/// The same as a list of weighted taps for each column or row. That is slower, and can say
/// anything. A sample with no weight at all is filled.
struct ListedAxis {
  int each = 1;                       ///< Taps to a list. Those that a list does not need weigh 0.
  std::vector<kernels::AxisTap> taps; ///< A list's weights add up to 65536 at most.

  [[nodiscard]] int size() const { return static_cast<int>(taps.size()) / each; }
  [[nodiscard]] const kernels::AxisTap* list(std::int64_t at) const { return &taps[at * each]; }
};

struct Resize {
  enum Method { nearest, linear, area };

  Method method = linear;
  Rect picture; ///< In the output. The rest is a letterbox's padding.
  bool is_letterbox = false;
  /// If set, it gives the input's row for each row of a plane that is subsampled by `shift`.
  std::function<int(int row, int shift)> pick_row{};

  /// The `picture` for an input and a size of output.
  [[nodiscard]] Rect picture_for(const ImageInfo& input, int width, int height) const;
  [[nodiscard]] ChromaSiting siting_for(const ImageInfo& input) const;
};

/// Where each pixel of one plane comes from.
struct SourceMap {
  int width = 0;
  int height = 0;
  bool is_narrow = false; ///< As `kernels::Position` explains.
  std::vector<std::int32_t> words;

  [[nodiscard]] kernels::Position at(int x, int y) const {
    const std::size_t index = static_cast<std::size_t>(y) * width + x;
    return is_narrow ? kernels::from_narrow(words[index], x, y)
                     : kernels::Position{words[2 * index], words[2 * index + 1]};
  }
};

struct SourceMaps {
  SourceMap main;
  SourceMap chroma; ///< Empty unless chroma is subsampled.

  [[nodiscard]] const SourceMap& of(const Component& channel) const {
    return channel.shift_x > 0 ? chroma : main;
  }
};

class MapIndex;

struct Remap {
  /// Slow the first time, so only an executor calls it.
  std::function<std::shared_ptr<const SourceMaps>()> maps;
  /// Likewise slow, and made only if a region is to be followed through the map.
  std::function<const MapIndex&()> index;
  bool keeps_size = false; ///< The map is made for each size of input, and is of that size.
};

/// Makes a frame of another size or shape, by reading the input wherever each pixel comes from.
struct Resample {
  ImageInfo input;
  int width = 0;
  int height = 0;
  std::variant<Resize, Remap> kind;
  /// What lies outside the picture, for each channel.
  std::array<float, 4> fill{};
  /// The input is gray, and samples that equal its fill are left out of each mean.
  bool skips_holes = false;

  /// For a resize.
  [[nodiscard]] Axis across(const Component& channel) const;
  [[nodiscard]] Axis down(const Component& channel) const;
  /// Whether the channel takes the next two in place of those.
  [[nodiscard]] bool is_listed(const Component& channel) const;
  [[nodiscard]] ListedAxis listed_across(const Component& channel) const;
  [[nodiscard]] ListedAxis listed_down(const Component& channel) const;
};

} // namespace rowflow::detail
