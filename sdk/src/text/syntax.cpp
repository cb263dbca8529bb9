#include "text/syntax.hpp"

#include "common/text.hpp"

#include <algorithm>

namespace rowflow::detail {
namespace {

constexpr std::string_view kLineEnds = "\r\n";
/// What editors and web pages leave in text unseen: a byte-order mark and a no-break space.
constexpr std::string_view kInvisibleSpaces[] = {kByteOrderMark, "\xC2\xA0"};

bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7F'; }
bool continues_character(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; }

bool is_word_character(char c) {
  return !is_control(c) && std::string_view(" |(),=[];#'\"").find(c) == std::string_view::npos;
}

std::size_t count_characters(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), continues_character);
}

class Parser {
public:
  explicit Parser(const ChainSource& source) : source_(source), text_(source.text) {}

  std::vector<StatementSyntax> chain() {
    std::vector<StatementSyntax> statements;
    while (!at_end()) {
      statements.push_back(statement());
      if (!take(';') && !at_end()) {
        expected(begins_named_statement() ? "';' between statements" : "'|' between stages");
      }
    }
    return statements;
  }

private:
  StatementSyntax statement() {
    StatementSyntax statement{{}, {}, next_offset()};
    if (begins_named_statement()) {
      statement.name = word("a name");
      take('=');
    }
    do {
      statement.stages.push_back(stage());
    } while (take('|'));
    return statement;
  }

  bool begins_named_statement() {
    const std::size_t start = next_offset();
    if (at_end() || !is_word_character(text_[start])) {
      return false;
    }
    word("a name");
    const bool is_named = take('=');
    position_ = start;
    return is_named;
  }

  StageSyntax stage() {
    StageSyntax stage{{}, {}, next_offset()};
    stage.name = word("an operator");
    stage.has_brackets = take('(');
    is_in_expr_ = canonical_name(stage.name) == "expr";
    if (stage.has_brackets && !take(')')) {
      do {
        stage.arguments.push_back(argument());
      } while (take(','));
      if (!take(')')) {
        expected("',' or ')'");
      }
    }
    return stage;
  }

  ArgumentSyntax argument() {
    const std::size_t offset = next_offset();
    ArgumentSyntax argument{{}, value(), offset, offset};
    if (is_word_character(text_[offset]) && take('=')) {
      argument.name = std::get<std::string>(argument.value);
      argument.value_offset = next_offset();
      argument.value = value();
    }
    return argument;
  }

  Argument value() {
    if (take('[')) {
      return list();
    }
    return take('\'') ? quoted() : word("a value");
  }

  NumberRows list() {
    NumberRows rows;
    do {
      if (!rows.empty() && take(']')) {
        return rows;
      }
      rows.push_back({number()});
      while (take(',') || (!at_end() && is_word_character(text_[position_]))) {
        rows.back().push_back(number());
      }
    } while (take(';'));
    if (!take(']')) {
      expected("a number, ';' or ']'");
    }
    return rows;
  }

  double number() {
    const std::size_t offset = next_offset();
    const std::string typed = word("a number");
    const std::optional<double> number = parse_number(typed);
    if (!number) {
      source_.fail_at(offset, concat('\'', typed, "' is not a decimal number."));
    }
    return *number;
  }

  /// The rest of a quoted text, in which two quotes stand for one. An expression may go on over
  /// several lines, and each line end or tab in it is a space.
  std::string quoted() {
    const std::size_t opening = position_ - 1;
    std::string text;
    for (; position_ < text_.size(); ++position_) {
      const char c = text_[position_];
      if (is_control(c) && !(is_in_expr_ && kWhiteSpace.find(c) != std::string_view::npos)) {
        break;
      }
      if (c == '\'' && text_.substr(++position_, 1) != "'") {
        return text;
      }
      text += is_control(c) ? ' ' : c;
    }
    source_.fail_at(opening, "this quote is never closed.");
  }

  std::string word(std::string_view what) {
    const std::size_t start = next_offset();
    while (position_ < text_.size() && is_word_character(text_[position_]) && space_here() == 0) {
      ++position_;
    }
    if (position_ == start) {
      expected(what);
    }
    return std::string(text_.substr(start, position_ - start));
  }

  bool take(char c) {
    const bool found = !at_end() && text_[position_] == c;
    position_ += found ? 1 : 0;
    return found;
  }

  bool at_end() { return next_offset() == text_.size(); }

  /// Skips white space and comments.
  std::size_t next_offset() {
    while (const std::size_t length = space_here()) {
      position_ += length;
    }
    return position_;
  }

  [[nodiscard]] std::size_t space_here() const {
    const std::string_view rest = text_.substr(position_);
    return rest.substr(0, 1) == "#" ? std::min(rest.find_first_of(kLineEnds), rest.size())
                                    : space_length(rest);
  }

  [[noreturn]] void expected(std::string_view what) {
    if (at_end()) {
      source_.fail_at(text_.find_last_not_of(kWhiteSpace) + 1,
                      concat("expected ", what, ", but the chain ends here."));
    }
    source_.fail_at(position_, concat("expected ", what, '.',
                                      text_[position_] == '"' ? " Text takes single quotes." : ""));
  }

  const ChainSource& source_;
  std::string_view text_;
  std::size_t position_ = 0;
  bool is_in_expr_ = false;
};

} // namespace

void ChainSource::fail_at(std::size_t offset, std::string_view message, ErrorCode code) const {
  constexpr std::size_t kContext = 60;
  const std::string_view all = text;
  const std::string_view before = all.substr(0, offset);
  const std::size_t line_start = before.find_last_of(kLineEnds) + 1;
  const std::size_t line_end = std::min(all.find_first_of(kLineEnds, offset), all.size());
  const char line_break = all.find('\n') != std::string_view::npos ? '\n' : '\r';
  const auto line = std::count(before.begin(), before.end(), line_break) + 1;

  // A long line is cut around the error, between characters.
  std::size_t first = std::max(line_start + kContext, offset) - kContext;
  std::size_t last = std::min(line_end, offset + kContext);
  while (first < offset && continues_character(all[first])) {
    ++first;
  }
  while (last < line_end && continues_character(all[last])) {
    ++last;
  }
  std::string excerpt(all.substr(first, last - first));
  std::replace_if(excerpt.begin(), excerpt.end(), is_control, ' ');

  fail(code, path.empty() ? "chain" : path, ", ",
       line > 1 || !path.empty() ? concat("line ", line, ", ") : "", "column ",
       count_characters(before.substr(line_start)) + 1, ": ", message, "\n  ", excerpt, "\n  ",
       std::string(count_characters(before.substr(first)), ' '), '^');
}

std::size_t space_length(std::string_view text) {
  for (const std::string_view space : kInvisibleSpaces) {
    if (text.substr(0, space.size()) == space) {
      return space.size();
    }
  }
  return !text.empty() && kWhiteSpace.find(text[0]) != std::string_view::npos ? 1 : 0;
}

bool is_word(std::string_view text) {
  const auto holds = [&](std::string_view space) {
    return text.find(space) != std::string_view::npos;
  };
  return !text.empty() && std::all_of(text.begin(), text.end(), is_word_character) &&
         std::none_of(std::begin(kInvisibleSpaces), std::end(kInvisibleSpaces), holds);
}

std::size_t name_length(std::string_view text) {
  const auto is_in_name = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c);
  };
  return text.empty() || is_digit(text[0])
             ? 0
             : std::find_if_not(text.begin(), text.end(), is_in_name) - text.begin();
}

std::vector<StatementSyntax> parse_syntax(const ChainSource& source) {
  return Parser(source).chain();
}

} // namespace rowflow::detail
