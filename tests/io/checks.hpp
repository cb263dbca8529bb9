#pragma once

#include "io/files.hpp"
#include "support/catch.hpp"

namespace rowflow::test {

inline void check_file(const std::string& content, const std::string& shape, const Levels& levels,
                       int bits = 0) {
  CAPTURE(content.substr(0, 80));
  const Image image = decode(content);
  CHECK(shape_of(image) == shape);
  CHECK(image.info().bits == bits);
  CHECK(levels_of(image) == levels);
}

/// The first row of a `grayf32` image.
inline std::vector<float> floats_of(const Image& image) {
  REQUIRE(image.info().format == Format::grayf32);
  const auto* row = reinterpret_cast<const float*>(image.view().planes[0].data);
  return {row, row + image.info().width};
}

} // namespace rowflow::test
