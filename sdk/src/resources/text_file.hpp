#pragma once

#include "common/excerpt.hpp"
#include "common/text.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace rowflow::detail {

/// The bytes of a file or a pipe, for `plain_text`. It stops once they are too many for that, so a
/// wrong name, such as a video's, cannot fill a board's memory. Throws ErrorCode::file with the
/// cause.
std::string read_text_file(const std::string& path);

/// A text file as UTF-8, with no byte-order mark and with \n between lines. Throws ErrorCode::file.
std::string plain_text(std::string_view bytes);

template <class... Parts> [[noreturn]] void fail_at_line(int line, const Parts&... parts) {
  fail(ErrorCode::file, "line ", line, ": ", parts...);
}

/// The numbers of a look-up table, in reading order, between line ends, spaces, commas or
/// semicolons. Throws ErrorCode::file, with the line, rather than guess.
std::vector<double> parse_table(std::string_view text);

} // namespace rowflow::detail
