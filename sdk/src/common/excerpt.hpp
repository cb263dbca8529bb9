#pragma once

#include "common/text.hpp"

#include <string>
#include <string_view>

namespace rowflow::detail {

inline bool starts_with(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

/// A file's word as a message can show it: in quotes, short and printable.
inline std::string excerpt(std::string_view word) {
  constexpr std::size_t kLongest = 32;
  constexpr std::string_view kHexDigits = "0123456789abcdef";
  std::string shown = "'";
  for (const char c : word.substr(0, kLongest)) {
    const auto byte = static_cast<unsigned char>(c);
    shown += byte >= ' ' && byte <= '~'
                 ? std::string(1, c)
                 : concat("\\x", kHexDigits[byte / 16], kHexDigits[byte % 16]);
  }
  return shown + (word.size() > kLongest ? "...'" : "'");
}

} // namespace rowflow::detail
