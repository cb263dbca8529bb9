#pragma once

#include "image/box.hpp"
#include "resources/number_array.hpp"

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace rowflow::detail {

/// Where in the input each output pixel comes from. Nothing is computed until a row is asked for.
struct PixelMap {
  int width = 0; ///< Of the output.
  int height = 0;
  /// Writes x then y, in input pixels, for each pixel of output row y. Any thread may call.
  /// Positions may be NaN or infinite.
  std::function<void(int y, double* positions)> row;
};

/// The files of a calibration or a map.
struct MapSource {
  SharedBytes bytes;
  SharedBytes second{}; ///< Null unless there are two.
  std::string camera{}; ///< Which of several. It may be empty if there is one.
};

/// From any form that docs/files.md lists. Throws ErrorCode::file.
PixelMap parse_map(const MapSource& source);

/// Refuses a file that can be no part of a map, from only its start and its size.
void check_map(std::string_view start, std::uint64_t file_size);

/// The map for frames of this size, from one for frames of `made_for`. With no such size it is left
/// as it is. Throws ErrorCode::file if it is plainly for other frames.
PixelMap fitted_map(PixelMap map, Size frame, std::optional<Size> made_for);

} // namespace rowflow::detail
