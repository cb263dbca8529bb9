#pragma once

#include "text/parameter.hpp"

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace rowflow::detail {

/// Chain text, and the file that it came from, if any.
struct ChainSource {
  std::string text;
  std::string path;

  /// Throws an error that quotes the line at `offset` and points at its column.
  [[noreturn]] void fail_at(std::size_t offset, std::string_view message) const;
};

struct ArgumentSyntax {
  std::string name; ///< Empty if positional.
  Argument value;
  std::size_t offset = 0;
  std::size_t value_offset = 0;
};

/// A stage as typed, before the operator table is consulted.
struct StageSyntax {
  std::string name;
  std::vector<ArgumentSyntax> arguments;
  std::size_t offset = 0;
};

inline constexpr std::string_view kWhiteSpace = " \t\r\n\f\v";

/// Whether `text` may stand with no quotes, as a name, a number or bare text.
bool is_word(std::string_view text);

std::vector<StageSyntax> parse_syntax(const ChainSource& source);

} // namespace rowflow::detail
