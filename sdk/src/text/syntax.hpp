#pragma once

#include "text/parameter.hpp"

#include <rowflow/error.hpp>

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
  [[noreturn]] void fail_at(std::size_t offset, std::string_view message,
                            ErrorCode code = ErrorCode::invalid_chain) const;
};

struct ArgumentSyntax {
  std::string name; ///< Empty if positional.
  Argument value;
  std::size_t offset = 0;
  std::size_t value_offset = 0; ///< Of its quote, if it has one.
};

/// A stage as typed, before the operator table is consulted.
struct StageSyntax {
  std::string name;
  std::vector<ArgumentSyntax> arguments;
  std::size_t offset = 0;
  bool has_brackets = false;
};

/// `NAME = STAGE | STAGE ...`. Its first stage may yet turn out to be a name.
struct StatementSyntax {
  std::string name; ///< Empty if it has none.
  std::vector<StageSyntax> stages;
  std::size_t offset = 0;
};

inline constexpr std::string_view kWhiteSpace = " \t\r\n\f\v";

/// The bytes of the one white space that `text` begins with, or 0.
std::size_t space_length(std::string_view text);

/// Whether `text` may stand with no quotes, as a name, a number or bare text.
bool is_word(std::string_view text);

/// How many letters, digits and underscores `text` begins with, or 0 if a digit comes first.
std::size_t name_length(std::string_view text);
inline bool is_name(std::string_view text) {
  return !text.empty() && name_length(text) == text.size();
}

std::vector<StatementSyntax> parse_syntax(const ChainSource& source);

} // namespace rowflow::detail
