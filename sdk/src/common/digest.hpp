#pragma once

#include "common/text.hpp"

#include <cstdint>
#include <iomanip>
#include <string>
#include <string_view>

namespace rowflow::detail {

inline constexpr std::size_t kDigestLength = 16;

/// FNV-1a, which is the same in every build and on every machine.
inline std::string digest(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : bytes) {
    hash = (hash ^ byte) * 0x100000001b3;
  }
  return concat(std::hex, std::setfill('0'), std::setw(kDigestLength), hash);
}

} // namespace rowflow::detail
