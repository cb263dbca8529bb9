#pragma once

#include "common/excerpt.hpp"
#include "common/text.hpp"

#include <algorithm>
#include <string>
#include <string_view>

namespace rowflow::detail {

/// Room for a calibration that lists the corners of thousands of views.
inline constexpr std::size_t kMostTextMebibytes = 16;

/// The bytes of a file or a pipe, for `plain_text`. It stops once they are too many for that, so a
/// wrong name, such as a video's, cannot fill a board's memory. Throws ErrorCode::file with the
/// cause.
std::string read_text_file(const std::string& path);

/// Throws ErrorCode::file if a file of this size is too long.
void check_text_size(std::size_t size, std::size_t most_mebibytes = kMostTextMebibytes);

/// A text file as UTF-8, with no byte-order mark and with \n between lines. Throws ErrorCode::file.
std::string plain_text(std::string_view bytes, std::size_t most_mebibytes = kMostTextMebibytes);

constexpr bool is_ascii_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

/// With no spaces or tabs at either end.
inline std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// Line 0 is that of a file with no lines.
template <class... Parts> [[noreturn]] void fail_at_line(int line, const Parts&... parts) {
  fail(ErrorCode::file, line > 0 ? concat("line ", line, ": ") : "", parts...);
}

} // namespace rowflow::detail
