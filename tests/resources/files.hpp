#pragma once

#include "resources/calibration.hpp"
#include "resources/pixel_map.hpp"
#include "support/decimal_comma.hpp"

#include <rowflow/chain.hpp>

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace rowflow::test {

/// With a byte-order mark.
inline std::string as_utf16(std::u16string_view text, bool is_big_endian = false) {
  std::string bytes;
  for (const char16_t unit : u"\ufeff" + std::u16string(text)) {
    bytes += static_cast<char>(is_big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(is_big_endian ? unit : unit >> 8);
  }
  return bytes;
}

inline detail::MapSource source_of(const std::string& bytes, const std::string& camera = "",
                                   const std::string& second = "") {
  return {std::make_shared<const std::string>(bytes),
          second.empty() ? nullptr : std::make_shared<const std::string>(second), camera};
}

inline detail::Calibration calibration_in(const std::string& bytes,
                                          const std::string& camera = "") {
  return detail::parse_calibration(source_of(bytes, camera));
}

inline detail::PixelMap undistortion_of(const std::string& bytes, int width, int height) {
  return detail::undistortion(calibration_in(bytes), {width, height});
}

/// A chain whose files come from memory.
inline Chain chain_reading(const std::string& text, std::map<std::string, std::string> files) {
  return Chain::parse(
      text, [files = std::move(files)](const std::string& name) { return files.at(name); });
}

inline std::vector<double> row_of(const detail::PixelMap& map, int y) {
  std::vector<double> positions(std::size_t{2} * map.width);
  map.row(y, positions.data());
  return positions;
}

} // namespace rowflow::test
