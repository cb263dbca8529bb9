#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>

// The files that chains name.

namespace rowflow::test {

/// Gives x and y in the input, for a pixel of the output.
using Mapping = std::function<std::array<float, 2>(int x, int y)>;

/// The bytes of a NumPy file for `remap`.
std::string map_file(int width, int height, const Mapping& mapping);

/// The quoted path of one of these, which fit a frame of any size and last as long as the process:
/// `camera.yaml`, `fisheye.yaml`, `map.npy`, `far.npy`, whose pixels come from over 1024 away,
/// `curve.txt`, `curve16.txt`, the 3-D `grade.cube`, the 1-D `curves.cube`, and `unsharp.cu`.
std::string sample_file(std::string_view name);

/// The unquoted path of one of these, for frames of a size: `flat.pgm`, `dark.png` with 16 bits,
/// `colour.png`, and `line.pgm` and `dark_line.pgm`, which are one row.
std::string field_file(std::string_view name, int width, int height);

} // namespace rowflow::test
