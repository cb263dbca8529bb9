// The numbers of an entry, from words, from OpenCV's Base64 or from NumPy's arrays.

#include "common/arithmetic.hpp"
#include "resources/document.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace rowflow::detail {
namespace {

/// Far more than any part of a calibration has.
constexpr std::uint64_t kMostListedNumbers = 4096;

const Entry& list_in(const Entry& entry) {
  const Entry* data = entry.member("data");
  return data != nullptr ? *data : entry;
}

/// Calls `visit` with the text and the line of each number. Brackets come from a matrix that NumPy
/// printed.
template <class Visit> void for_each_numeral(const Entry& list, const Visit& visit) {
  const auto is_gap = [](char c) {
    return c == ' ' || c == '\n' || c == '\t' || c == ',' || c == '[' || c == ']' || c == '"';
  };
  for (const Entry::Word& word : list.words) {
    int line = word.line;
    const char* const end = word.text.data() + word.text.size();
    for (const char* at = word.text.data(); at != end;) {
      const char* const gap = std::find_if(at, end, is_gap);
      if (gap != at) {
        visit(std::string_view(at, gap - at), line);
        at = gap;
      } else if (*at++ == '\n' && line > 0) {
        ++line;
      }
    }
  }
}

/// OpenCV writes .Nan and .Inf, and Python nan and inf.
std::optional<double> number_or_not_finite(std::string_view numeral) {
  if (const std::optional<double> number = parse_number(numeral)) {
    return number;
  }
  const std::string name =
      canonical_name(numeral.substr(std::min(numeral.find_first_not_of("+-."), numeral.size())));
  return name == "nan" || name == "inf" || name == "infinity"
             ? std::optional(std::numeric_limits<double>::quiet_NaN())
             : std::nullopt;
}

struct CellType {
  std::string type; ///< NumPy's name for it.
  std::uint64_t channels = 1;
};

/// From OpenCV's name, such as 2s. The type is left as it is if NumPy has no such numbers.
CellType cell_type(std::string_view name) {
  constexpr std::string_view kLetters = "ucwsifd";
  constexpr const char* kTypes[] = {"|u1", "|i1", "<u2", "<i2", "<i4", "<f4", "<f8"};
  name = name.substr(0, name.find_last_not_of(" \"") + 1);
  name.remove_prefix(std::min(name.find_first_not_of(" \""), name.size()));
  CellType cell{std::string(name)};
  const char* letter = std::from_chars(name.data(), name.data() + name.size(), cell.channels).ptr;
  if (letter + 1 == name.data() + name.size() && kLetters.find(*letter) != std::string_view::npos) {
    cell.type = kTypes[kLetters.find(*letter)];
  }
  return cell;
}

bool is_base64(const Entry& list) {
  constexpr std::size_t kReach = 64;
  return list.words.size() == 1 &&
         std::string_view(list.words[0].text).substr(0, kReach).find(kBase64Padding) !=
             std::string_view::npos;
}

std::string from_base64(const Entry& entry, const Entry::Word& word) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  constexpr std::string_view kJsonPrefix = "$base64$";
  std::string_view text = word.text;
  text.remove_prefix(starts_with(text, kJsonPrefix) ? kJsonPrefix.size() : 0);
  text = text.substr(0, text.find('#')); // OpenCV may put a comment after the last digit.
  std::string bytes;
  unsigned bits = 0;
  int bit_count = 0;
  for (const char c : text) {
    if (const std::size_t digit = kDigits.find(c); digit != std::string_view::npos) {
      bits = bits << 6 | digit;
      if ((bit_count += 6) >= 8) {
        bytes += static_cast<char>(bits >> (bit_count -= 8));
      }
    } else if (c != ' ' && c != '\n' && c != '\t' && c != '=') {
      fail_at(entry, "has ", excerpt({&c, 1}), " in its Base64");
    }
  }
  return bytes;
}

/// With no `shape`, as many numbers as there are.
NumberArray base64_array(const Entry& entry, std::vector<std::uint64_t> shape = {}) {
  constexpr std::size_t kTypeBytes = 24;
  auto bytes = std::make_shared<const std::string>(from_base64(entry, list_in(entry).words[0]));
  NpyHeader layout{cell_type(bytes->substr(0, kTypeBytes)).type, false, std::move(shape),
                   kTypeBytes};
  const std::size_t size = number_size(layout.element());
  if (size == 0 || bytes->size() < kTypeBytes) {
    fail_at(entry, "has Base64 that does not hold numbers of one type");
  }
  if (layout.shape.empty()) {
    layout.shape = {(bytes->size() - kTypeBytes) / size};
  }
  return {std::move(layout), std::move(bytes)};
}

template <class Float>
NumberArray array_from_words(const Entry& entry, const std::vector<std::uint64_t>& shape) {
  if (const std::uint64_t count = count_of(entry); count != element_count(shape)) {
    fail_at(entry, "says that it is ", join(shape, "x"), " but has ", count, " numbers");
  }
  std::string bytes;
  bytes.reserve(sizeof(Float) * element_count(shape));
  for_each_numeral(list_in(entry), [&](std::string_view numeral, int line) {
    const std::optional<double> number = number_or_not_finite(numeral);
    if (!number) {
      fail_at_line(line, excerpt(entry.key), " has ", excerpt(numeral), ", which is not a number");
    }
    constexpr double kLargest = std::numeric_limits<Float>::max();
    const auto stored = static_cast<Float>(std::clamp(*number, -kLargest, kLargest));
    bytes.append(reinterpret_cast<const char*>(&stored), sizeof stored);
  });
  return {{concat("=f", sizeof(Float)), false, shape, 0},
          std::make_shared<const std::string>(std::move(bytes))};
}

/// From rows and cols, or from the sizes of OpenCV's matrix of more axes. Empty if it has neither.
std::vector<std::uint64_t> stated_shape(const Entry& entry) {
  std::vector<std::uint64_t> shape;
  for (const char* key : {"sizes", "rows", "cols"}) {
    if (const Entry* sides = entry.member(key)) {
      for_each_numeral(*sides, [&](std::string_view numeral, int line) {
        const double side = parse_number(numeral).value_or(-2);
        if (side < -1 || side > std::numeric_limits<int>::max() || !is_whole(side)) {
          fail_at_line(line, excerpt(sides->key), " has ", excerpt(numeral), ", which is no count");
        }
        shape.push_back(std::max(side, 0.0)); // OpenCV gives an empty matrix -1.
      });
    }
  }
  return shape.size() > 1 || entry.member("sizes") != nullptr ? shape
                                                              : std::vector<std::uint64_t>{};
}

std::uint64_t channels_of(const Entry& entry) {
  const Entry* type = entry.member("dt");
  return type != nullptr ? cell_type(text_of(*type)).channels : 1;
}

} // namespace

std::string text_of(const Entry& entry) {
  std::string text;
  for (const Entry::Word& word : entry.words) {
    text += (text.empty() ? "" : " ") + word.text;
  }
  return text;
}

bool is_value(const Entry& entry) { return list_in(entry).members.empty(); }

std::uint64_t count_of(const Entry& entry) {
  const Entry& list = list_in(entry);
  if (list.array) {
    return element_count(list.array->shape);
  }
  if (is_base64(list)) {
    const std::vector<std::uint64_t> shape = stated_shape(entry);
    return shape.empty() ? base64_array(entry).size() : element_count(shape);
  }
  std::uint64_t count = 0;
  for_each_numeral(list, [&](std::string_view /*numeral*/, int /*line*/) { ++count; });
  return count;
}

std::vector<double> numbers_of(const Entry& entry) {
  const Entry& list = list_in(entry);
  if (const std::uint64_t count = count_of(entry); count > kMostListedNumbers) {
    fail_at(entry, "has ", count, " numbers, which is too many");
  }
  std::vector<double> numbers;
  if (list.array || is_base64(list)) {
    numbers = (list.array ? list.array->load() : base64_array(entry)).numbers();
    if (!std::all_of(numbers.begin(), numbers.end(), [](double n) { return std::isfinite(n); })) {
      fail_at(entry, "has NaN or infinity, which is not a finite number");
    }
  } else {
    for_each_numeral(list, [&](std::string_view numeral, int line) {
      const std::optional<double> number = parse_number(numeral);
      if (!number) {
        fail_at_line(line, excerpt(entry.key), " has ", excerpt(numeral),
                     ", which is not a finite number");
      }
      numbers.push_back(*number);
    });
  }
  if (const std::vector<std::uint64_t> shape = stated_shape(entry);
      !shape.empty() &&
      element_count({element_count(shape), channels_of(entry)}) != numbers.size()) {
    fail_at(entry, "says that it is ", join(shape, "x"), " but has ", numbers.size(), " numbers");
  }
  return numbers;
}

std::optional<StoredArray> array_of(const Entry& entry) {
  if (entry.array) {
    return *entry.array;
  }
  const Entry* data = entry.member("data");
  std::vector<std::uint64_t> shape = data != nullptr ? stated_shape(entry) : decltype(shape){};
  if (shape.empty()) {
    return std::nullopt;
  }
  const Entry* type = entry.member("dt");
  const CellType cell = cell_type(type != nullptr ? text_of(*type) : "d");
  if (cell.channels != 1) {
    shape.push_back(cell.channels);
  }
  return StoredArray{cell.type, shape, [&entry, data, shape, is_double = cell.type == "<f8"] {
                       return is_base64(*data) ? base64_array(entry, shape)
                              : is_double      ? array_from_words<double>(entry, shape)
                                               : array_from_words<float>(entry, shape);
                     }};
}

} // namespace rowflow::detail
