
#include "resources/text_file.hpp"

#include <algorithm>

namespace rowflow::detail {
namespace {

constexpr std::string_view kOpeners = "[({";
constexpr std::string_view kClosers = "])}";
constexpr std::string_view kWordEnds = " \t,;[({])}";

class TableReader {
public:
  void read_line(std::string_view line) {
    ++line_;
    line = without_comment(line);
    const std::size_t count_before = numbers_.size();
    std::size_t word_start = 0; // Of the number before.
    std::size_t gap_start = 0;
    for (std::size_t at = 0; at < line.size();) {
      const std::size_t end = std::min(line.find_first_of(kWordEnds, at), line.size());
      if (end == at) {
        match_bracket(line[at++]);
        continue;
      }
      const std::string_view gap = line.substr(gap_start, at - gap_start);
      const bool is_first = numbers_.size() == count_before;
      numbers_.push_back(number(line.substr(at, end - at)));
      check_no_cell_is_empty(gap, is_first);
      if (gap == "," && is_digit(line[gap_start - 1]) && is_digit(line[at])) {
        note_comma_between_digits(line.substr(word_start, end - word_start));
      } else if (!is_first && gap.find(',') == std::string_view::npos) {
        has_other_separators_ = true;
      }
      word_start = at;
      gap_start = at = end;
    }
    most_on_a_line_ = std::max(most_on_a_line_, numbers_.size() - count_before);
  }

  std::vector<double> finish() {
    if (!open_.empty()) {
      fail_at_line(open_.back().line, "a bracket is never closed. Is the table cut short?");
    }
    if (numbers_.empty()) {
      fail(ErrorCode::file, "the table has no numbers");
    }
    // A column of decimal commas, of grouped thousands or of indices and values looks like this.
    const bool may_be_one_column = most_on_a_line_ == 2 && numbers_.size() > 2;
    if (comma_line_ > 0 && (has_other_separators_ || may_be_one_column)) {
      fail_at_line(comma_line_, comma_excerpt_,
                   " may be one number or two. Write one entry on each line, with a point for "
                   "decimals and nothing between thousands.");
    }
    return std::move(numbers_);
  }

private:
  struct Bracket {
    char closer;
    int line;
  };

  /// A spreadsheet's failed formula must not pass for a comment.
  std::string_view without_comment(std::string_view line) const {
    const std::size_t start = std::min(line.find('#'), line.size());
    for (const char* error : {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}) {
      if (starts_with(line.substr(start), error)) {
        fail_at_line(line_, "an entry is the spreadsheet error ", error);
      }
    }
    return line.substr(0, start);
  }

  void match_bracket(char c) {
    if (const std::size_t kind = kOpeners.find(c); kind != std::string_view::npos) {
      open_.push_back({kClosers[kind], line_});
    } else if (kClosers.find(c) != std::string_view::npos) {
      if (open_.empty() || open_.back().closer != c) {
        fail_at_line(line_, '\'', c, "' matches no opening bracket");
      }
      open_.pop_back();
    }
  }

  double number(std::string_view word) const {
    const bool is_quoted = word.size() > 2 && word.front() == '"' && word.back() == '"';
    if (const auto value = parse_number(is_quoted ? word.substr(1, word.size() - 2) : word)) {
      return *value;
    }
    if (word == "...") {
      fail_at_line(line_, "'...' stands for entries that were not printed. Save the table with "
                          "numpy.savetxt.");
    }
    fail_at_line(line_, excerpt(word), " is not a finite decimal number",
                 numbers_.empty() ? ". If it is a heading, put # before it." : "");
  }

  /// Those at the end of a line are only a spreadsheet's padding.
  void check_no_cell_is_empty(std::string_view gap, bool is_first) const {
    const auto marks =
        std::count_if(gap.begin(), gap.end(), [](char c) { return c == ',' || c == ';'; });
    if (marks > (is_first ? 0 : 1)) {
      fail_at_line(line_, "an entry is empty. Fill it in, or take out its comma or semicolon.");
    }
  }

  void note_comma_between_digits(std::string_view both_numbers) {
    if (comma_line_ == 0 && open_.empty()) {
      comma_line_ = line_;
      comma_excerpt_ = excerpt(both_numbers);
    }
  }

  std::vector<double> numbers_;
  std::vector<Bracket> open_;
  int line_ = 0;
  std::size_t most_on_a_line_ = 0;
  bool has_other_separators_ = false; ///< Than commas, within a line.
  int comma_line_ = 0;                ///< The first with a comma that may be part of a number.
  std::string comma_excerpt_;
};

} // namespace

std::vector<double> parse_table(std::string_view text) {
  std::istringstream lines = text_stream(plain_text(text));
  TableReader reader;
  for (std::string line; std::getline(lines, line);) {
    reader.read_line(line);
  }
  return reader.finish();
}

} // namespace rowflow::detail
