#include "text/parameter.hpp"

#include "common/arithmetic.hpp"
#include "common/text.hpp"
#include "text/syntax.hpp"

#include <rowflow/format.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace rowflow::detail {
namespace {

constexpr double kMaxWeight = 1e6;

std::optional<Argument> check_number(const Parameter& parameter, const Argument& argument) {
  std::optional<double> number;
  if (const auto* text = std::get_if<std::string>(&argument)) {
    number = parse_number(*text);
  } else if (const auto* given = std::get_if<double>(&argument)) {
    number = *given;
  }
  using Type = Parameter::Type;
  if (!number || !(*number >= parameter.min && *number <= parameter.max) ||
      (parameter.type == Type::nonzero_number && *number == 0) ||
      (parameter.type == Type::integer && !is_whole(*number)) ||
      (parameter.type == Type::odd_integer && std::abs(std::fmod(*number, 2)) != 1)) {
    return std::nullopt;
  }
  return *number;
}

std::optional<Argument> check_list(const Parameter& parameter, const Argument& argument) {
  const std::optional<Argument> list =
      std::holds_alternative<NumberRows>(argument) ? argument : check_number(parameter, argument);
  const std::vector<double> numbers = list ? numbers_in(*list) : std::vector<double>{};
  const auto is_in_range = [&](double number) {
    return number >= parameter.min && number <= parameter.max;
  };
  return std::count(parameter.counts.begin(), parameter.counts.end(), numbers.size()) > 0 &&
                 std::all_of(numbers.begin(), numbers.end(), is_in_range)
             ? list
             : std::nullopt;
}

bool is_rectangle(const NumberRows& rows) {
  const auto is_coordinate = [](double n) { return is_whole(n) && n >= 0 && n <= kMaxSide; };
  return rows.size() == 1 && rows[0].size() == 4 &&
         std::all_of(rows[0].begin(), rows[0].end(), is_coordinate) && rows[0][2] > 0 &&
         rows[0][3] > 0;
}

bool are_rectangles(const NumberRows& rows) {
  const auto is_coordinate = [](double n) {
    return is_whole(n) && std::abs(n) <= std::numeric_limits<int>::max();
  };
  return std::all_of(rows.begin(), rows.end(), [&](const std::vector<double>& row) {
    return row.size() == 4 && std::all_of(row.begin(), row.end(), is_coordinate) && row[2] >= 0 &&
           row[3] >= 0;
  });
}

bool is_polygon(const NumberRows& rows) {
  return rows.size() >= 3 &&
         std::all_of(rows.begin(), rows.end(), [](const std::vector<double>& row) {
           return row.size() == 2 && std::abs(row[0]) <= kMaxWeight &&
                  std::abs(row[1]) <= kMaxWeight;
         });
}

/// What keeps rows from being a mask. Empty if nothing does.
std::string flaw_of_mask(const NumberRows& rows) {
  const std::size_t width = rows.front().size();
  for (std::size_t y = 0; y < rows.size(); ++y) {
    if (rows[y].size() != width) {
      return concat("a row 1 of length ", width, " and a row ", y + 1, " of length ",
                    rows[y].size());
    }
    for (const double weight : rows[y]) {
      if (std::abs(weight) > kMaxWeight) {
        return concat("the weight ", format_number(weight), " in row ", y + 1);
      }
    }
  }
  const auto is_side = [](std::size_t side) { return side % 2 == 1 && side <= kMaxMaskSide; };
  return is_side(width) && is_side(rows.size()) ? ""
                                                : concat(width, " wide and ", rows.size(), " high");
}

std::string quoted(const std::string& text) {
  if (is_word(text)) {
    return text;
  }
  std::string result = "'";
  for (const char c : text) {
    result.append(c == '\'' ? 2 : 1, c);
  }
  return result + '\'';
}

} // namespace

Parameter Parameter::number(std::string_view name, double min, double max, std::string_view help) {
  return {name, Type::number, help, min, max};
}

Parameter Parameter::nonzero_number(std::string_view name, double largest, std::string_view help) {
  return {name, Type::nonzero_number, help, -largest, largest};
}

Parameter Parameter::integer(std::string_view name, double min, double max, std::string_view help) {
  return {name, Type::integer, help, min, max};
}

Parameter Parameter::odd_integer(std::string_view name, int min, int max, std::string_view help) {
  return {name, Type::odd_integer, help, static_cast<double>(min), static_cast<double>(max)};
}

Parameter Parameter::choice(std::string_view name, std::vector<std::string_view> words,
                            std::string_view help) {
  return {name, Type::word, help, 0, 0, std::move(words)};
}

Parameter Parameter::flag(std::string_view name, std::string_view help) {
  return choice(name, {"true", "false"}, help).or_default("false");
}

Parameter Parameter::text(std::string_view name, std::string_view help) {
  return {name, Type::text, help};
}

Parameter Parameter::rectangle(std::string_view name, std::string_view help) {
  return {name, Type::rectangle, help};
}

Parameter Parameter::rectangles(std::string_view name, std::string_view help) {
  return {name, Type::rectangles, help};
}

Parameter Parameter::mask(std::string_view name, std::string_view help) {
  return {name, Type::mask, help, -kMaxWeight, kMaxWeight};
}

Parameter Parameter::list(std::string_view name, std::vector<int> counts, double min, double max,
                          std::string_view help) {
  Parameter list{name, Type::list, help, min, max};
  list.counts = std::move(counts);
  return list;
}

Parameter Parameter::file(std::string_view name, std::string_view help) {
  return {name, Type::file, help};
}

Parameter Parameter::table(std::string_view name, std::string_view help) {
  return {name, Type::table, help};
}

Parameter Parameter::image(std::string_view name, std::string_view help) {
  return Parameter{name, Type::image, help}.or_image();
}

Parameter Parameter::formula(std::string_view name, std::string_view help) {
  return {name, Type::formula, help};
}

Parameter Parameter::polygon(std::string_view name, std::string_view help) {
  return {name, Type::polygon, help};
}

Parameter Parameter::or_image() const {
  Parameter either = *this;
  either.takes_image = true;
  return either;
}

Parameter Parameter::or_default(std::string_view typed) const {
  Parameter optional = *this;
  if (names_file() || type == Type::formula || !check(std::string(typed))) {
    optional.words.push_back(typed);
  }
  optional.default_value = optional.check(std::string(typed));
  return optional;
}

Parameter Parameter::or_file() const {
  Parameter either = *this;
  either.takes_file = true;
  return either;
}

Parameter Parameter::or_word(std::string_view word) const {
  Parameter either = *this;
  either.words.push_back(word);
  return either;
}

bool Parameter::is_file_name(const std::string& argument) const {
  return names_file() && std::find(words.begin(), words.end(), argument) == words.end();
}

Parameter Parameter::adjustable() const {
  Parameter level = *this;
  level.is_adjustable = true;
  return level;
}

std::optional<Argument> Parameter::check(const Argument& argument) const {
  const auto* typed = std::get_if<std::string>(&argument);
  const auto* rows = std::get_if<NumberRows>(&argument);
  if (typed != nullptr &&
      std::find(words.begin(), words.end(), canonical_name(*typed)) != words.end()) {
    return canonical_name(*typed);
  }
  if (takes_image && typed != nullptr && !typed->empty() && !parse_number(*typed)) {
    return argument;
  }
  switch (type) {
  case Type::number:
  case Type::nonzero_number:
  case Type::integer:
  case Type::odd_integer:
    return check_number(*this, argument);
  case Type::list:
    return check_list(*this, argument);
  case Type::table:
  case Type::file:
  case Type::text:
  case Type::formula:
    if (type == Type::table && rows != nullptr) {
      return argument;
    }
    return typed != nullptr && !typed->empty() ? std::optional(argument) : std::nullopt;
  case Type::rectangle:
    return rows != nullptr && is_rectangle(*rows) ? std::optional(argument) : std::nullopt;
  case Type::rectangles:
    return rows != nullptr && are_rectangles(*rows) ? std::optional(argument) : std::nullopt;
  case Type::mask:
    return rows != nullptr && flaw_of_mask(*rows).empty() ? std::optional(argument) : std::nullopt;
  case Type::polygon:
    return rows != nullptr && is_polygon(*rows) ? std::optional(argument) : std::nullopt;
  case Type::image:
  case Type::word:
    break;
  }
  return takes_file && typed != nullptr && typed->find_first_of("./") != std::string::npos
             ? std::optional(argument)
             : std::nullopt;
}

std::string Parameter::accepts() const {
  const std::string range = concat(" from ", format_number(min), " to ", format_number(max));
  std::vector<std::string> options;
  switch (type) {
  case Type::number:
    options.push_back("a number" + range);
    break;
  case Type::nonzero_number:
    options.push_back("a nonzero number" + range);
    break;
  case Type::integer:
    options.push_back("an integer" + range);
    break;
  case Type::odd_integer:
    options.push_back("an odd integer" + range);
    break;
  case Type::text:
    options.emplace_back("text");
    break;
  case Type::list:
    options.push_back(concat('[', join(counts, " or "), " numbers]", range));
    break;
  case Type::table:
    options.emplace_back("[numbers]");
    [[fallthrough]];
  case Type::file:
    options.emplace_back("a file's name");
    break;
  case Type::rectangle:
    options.emplace_back("[x y width height] in whole pixels");
    break;
  case Type::rectangles:
    options.emplace_back("[x y width height; ...] in whole pixels");
    break;
  case Type::mask:
    options.push_back(concat("[rows] of numbers", range, ", with odd sides up to ", kMaxMaskSide));
    break;
  case Type::formula:
    options.emplace_back("an expression in single quotes");
    break;
  case Type::polygon:
    options.emplace_back("[x y; x y; ...] with three or more corners");
    break;
  case Type::image:
  case Type::word:
    break;
  }
  if (takes_image) {
    options.insert(options.end(), {"a name", "a picture file"});
  }
  options.insert(options.end(), words.begin(), words.end());
  if (takes_file) {
    options.emplace_back("a file's name");
  }
  const std::string last = options.back();
  options.pop_back();
  return options.empty() ? last : concat(join(options, ", "), " or ", last);
}

std::string Parameter::describe_refused(const Argument& argument) const {
  const auto* rows = std::get_if<NumberRows>(&argument);
  return type == Type::mask && rows != nullptr ? flaw_of_mask(*rows) : to_text(argument);
}

std::vector<double> numbers_in(const Argument& value) {
  if (const auto* number = std::get_if<double>(&value)) {
    return {*number};
  }
  std::vector<double> numbers;
  for (const std::vector<double>& row : std::get<NumberRows>(value)) {
    numbers.insert(numbers.end(), row.begin(), row.end());
  }
  return numbers;
}

std::string to_text(const Argument& value) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    return quoted(*text);
  }
  if (const auto* number = std::get_if<double>(&value)) {
    return format_number(*number);
  }
  std::vector<std::string> rows;
  for (const std::vector<double>& row : std::get<NumberRows>(value)) {
    std::vector<std::string> numbers(row.size());
    std::transform(row.begin(), row.end(), numbers.begin(), format_number);
    rows.push_back(join(numbers, " "));
  }
  return concat('[', join(rows, "; "), ']');
}

} // namespace rowflow::detail
