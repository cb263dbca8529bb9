#pragma once

#include <rowflow/error.hpp>

#include <cstdint>
#include <iomanip>
#include <locale>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace rowflow::detail {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// Joins values into text, whatever the process's locale.
template <class... Parts> std::string concat(const Parts&... parts) {
  std::ostringstream text;
  text.exceptions(std::ios::badbit); // Or a lack of memory would only cut the text short.
  text.imbue(std::locale::classic());
  text << std::boolalpha;
  (text << ... << parts);
  return text.str();
}

template <class... Parts> [[noreturn]] void fail(ErrorCode code, const Parts&... parts) {
  throw Error(code, concat(parts...));
}

template <class Range> std::string join(const Range& items, std::string_view separator) {
  std::string text;
  std::string_view before;
  for (const auto& item : items) {
    text += concat(before, item);
    before = separator;
  }
  return text;
}

/// Unlike `std::isdigit`, it takes a negative `char` too.
constexpr bool is_digit(int c) { return c >= '0' && c <= '9'; }

/// Reads `text` whatever the locale, and does not take a lack of memory for its end.
std::istringstream text_stream(const std::string& text);

/// Lower case, with `_` for `-`: the form in which names are compared.
std::string canonical_name(std::string_view name);

/// " Did you mean 'x'?" for the candidate nearest to a misspelt name, or nothing if none is near.
std::string suggestion(std::string_view name, const std::vector<std::string_view>& candidates);

/// A finite decimal number with a point, and nothing else.
std::optional<double> parse_number(std::string_view text);

/// The shortest text that `parse_number` reads back as `value`.
std::string format_number(double value);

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
