#include "resources/document.hpp"

#include <algorithm>

namespace rowflow::detail {
namespace {

/// The name of `[name]`. Nothing for any other line, such as a matrix's row in brackets.
std::optional<std::string_view> ini_section(std::string_view line) {
  const std::size_t start = line.find_first_not_of("[ \t");
  if (line.front() != '[' || line.back() != ']' || line.find(',') != std::string_view::npos ||
      (!is_ascii_letter(line[start]) &&
       line.find_first_not_of("[] \t0123456789+-.eE") == std::string_view::npos)) {
    return std::nullopt;
  }
  return line.substr(start, line.find(']', start) - start);
}

void add_ini_line(std::string_view line, int number, Entry& section) {
  const auto add_word = [&](std::string_view text) {
    text = without_blanks(text);
    const bool is_quoted =
        text.size() > 1 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
    section.members.back().words.push_back(
        {std::string(is_quoted ? text.substr(1, text.size() - 2) : text), number});
  };
  const std::size_t mark = line.find_first_of("=:");
  const std::string_view first_word = line.substr(0, line.find_first_of(" \t"));
  if (mark != std::string_view::npos) {
    section.members.push_back({std::string(without_blanks(line.substr(0, mark))), number});
    add_word(line.substr(mark + 1));
  } else if (is_ascii_letter(line.front()) && first_word != "nan" && first_word != "inf") {
    // ROS reads a key's numbers from its own line too.
    const std::size_t numbers = std::min(line.find_first_of("0123456789-."), line.size());
    const bool has_numbers = numbers < line.size() && line[numbers - 1] <= ' ';
    section.members.push_back(
        {std::string(without_blanks(line.substr(0, has_numbers ? numbers : line.size()))), number});
    if (has_numbers) {
      add_word(line.substr(numbers));
    }
  } else if (section.members.empty()) {
    fail_at_line(number, excerpt(line), " comes under no key");
  } else {
    add_word(line);
  }
}

} // namespace

Entry parse_ini(const std::string& text) {
  check_text_size(text.size());
  Entry root;
  Entry* section = &root;
  std::istringstream lines = text_stream(text);
  int number = 0;
  for (std::string whole; std::getline(lines, whole);) {
    ++number;
    const std::string_view line =
        without_blanks(std::string_view(whole).substr(0, whole.find('#')));
    if (line.empty() || line.front() == ';') {
      continue;
    }
    if (const std::optional<std::string_view> name = ini_section(line)) {
      section = &root.members.emplace_back(Entry{std::string(*name), number});
    } else {
      add_ini_line(line, number, *section);
    }
  }
  return root;
}

} // namespace rowflow::detail
