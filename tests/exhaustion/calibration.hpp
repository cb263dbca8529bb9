#pragma once

#include <rowflow/chain.hpp>

#include <string>

namespace rowflow::test {

/// A resolver that gives, for any name, a lens for square frames of that side.
inline Resolver square_calibration(int side) {
  const std::string whole = std::to_string(side);
  const std::string half = std::to_string(side / 2);
  return [text = "image_width: " + whole + "\nimage_height: " + whole +
                 "\ncamera_matrix: {rows: 3, cols: 3, data: [" + whole + ", 0, " + half + ", 0, " +
                 whole + ", " + half + ", 0, 0, 1]}\n" +
                 "distortion_coefficients: {rows: 1, cols: 5, data: [-0.25, 0.05, 0, 0, 0]}\n"](
             const std::string& /*name*/) { return text; };
}

} // namespace rowflow::test
