#include "resources/table_file.hpp"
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
    if (numbers_.empty() && open_.empty() && read_heading(line)) {
      return;
    }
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
        has_padded_digits_ =
            has_padded_digits_ || (line[at] == '0' && end > at + 1 && is_digit(line[at + 1]));
      } else if (!is_first && gap.find(',') == std::string_view::npos) {
        has_other_separators_ = true;
      }
      word_start = at;
      gap_start = at = end;
    }
    most_on_a_line_ = std::max(most_on_a_line_, numbers_.size() - count_before);
    if (open_.size() < 2) { // Within inner brackets, a row may go on over several lines.
      end_row();
    }
  }

  Table finish() {
    if (!open_.empty()) {
      fail_at_line(open_.back().line, "a bracket is never closed. Is the table cut short?");
    }
    if (numbers_.empty()) {
      fail(ErrorCode::file, "the table has no numbers");
    }
    const std::size_t columns = is_ragged_ ? 1 : row_length_;
    if (heading_.size() != columns) {
      heading_.clear(); // It was a title.
    }
    // A column of decimal commas or of grouped thousands looks like this.
    const bool may_be_one_column = most_on_a_line_ == 2 && numbers_.size() > 2 &&
                                   !(columns == 2 && (!heading_.empty() || has_indices()));
    if (comma_line_ > 0 && (has_other_separators_ || may_be_one_column)) {
      fail_at_line(comma_line_, comma_excerpt_,
                   " may be one number or two. Write one entry on each line, with a point for "
                   "decimals and nothing between thousands.");
    }
    return {std::move(numbers_), columns, std::move(heading_), is_ragged_ ? row_length_ : 0};
  }

private:
  struct Bracket {
    char closer;
    int line;
  };

  /// The whole parts of a curve's decimals would repeat, or its fractions would be padded or alike.
  bool has_indices() const {
    bool varies = false;
    for (std::size_t i = 2; i < numbers_.size(); i += 2) {
      if (numbers_[i] <= numbers_[i - 2]) {
        return false;
      }
      varies = varies || numbers_[i + 1] != numbers_[1];
    }
    return varies && !has_padded_digits_;
  }

  /// A title or the names of columns: a line before all numbers that is at least half words.
  bool read_heading(std::string_view line) {
    const std::size_t mark = line.find_first_of(",;\t");
    const char separator = mark != std::string_view::npos ? line[mark] : ' ';
    std::vector<std::string> cells;
    for (std::size_t at = 0; at <= line.size();) {
      const std::size_t end = std::min(line.find(separator, at), line.size());
      std::string cell(without_blanks(line.substr(at, end - at)));
      cell.erase(std::remove(cell.begin(), cell.end(), '"'), cell.end());
      if (!cell.empty() || (at == 0 && separator != ' ')) { // pandas leaves its index unnamed.
        cells.push_back(canonical_name(cell));
      }
      at = end + 1;
    }
    const auto is_name = [](const std::string& cell) {
      return !cell.empty() && (is_ascii_letter(cell[0]) || (cell[0] & 0x80) != 0) &&
             !starts_with(cell, "nan") && cell != "inf";
    };
    const std::size_t names = std::count_if(cells.begin(), cells.end(), is_name);
    const bool is_from_pandas = line == ",0" || line == ",0,1,2" || line == ",0,1,2,3";
    if (!is_from_pandas &&
        (names == 0 || 2 * names < cells.size() || !(cells[0].empty() || is_name(cells[0])))) {
      return false;
    }
    heading_ = std::move(cells);
    return true;
  }

  void end_row() {
    if (const std::size_t length = numbers_.size() - row_start_; length > 0) {
      is_ragged_ = is_ragged_ || (row_start_ > 0 && length != row_length_);
      row_length_ = std::max(row_length_, length);
      row_start_ = numbers_.size();
    }
  }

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
      end_row();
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
  std::vector<std::string> heading_;
  std::vector<Bracket> open_;
  std::size_t row_start_ = 0;
  std::size_t row_length_ = 0; ///< Of the longest.
  bool is_ragged_ = false;
  bool has_padded_digits_ = false; ///< After a comma, as in 1,05.
  int line_ = 0;
  std::size_t most_on_a_line_ = 0;
  bool has_other_separators_ = false; ///< Than commas, within a line.
  int comma_line_ = 0;                ///< The first with a comma that may be part of a number.
  std::string comma_excerpt_;
};

} // namespace

Table parse_table(std::string_view text) {
  std::istringstream lines = text_stream(plain_text(text));
  TableReader reader;
  for (std::string line; std::getline(lines, line);) {
    reader.read_line(line);
  }
  return reader.finish();
}

} // namespace rowflow::detail
