#include "resources/table_file.hpp"

#include "resources/document.hpp"

#include <algorithm>
#include <cmath>

namespace rowflow::detail {
namespace {

constexpr std::size_t kBinaryColors = 256;

/// Of as many bytes as a binary table has. That of an inverted ramp begins as UTF-16 does.
bool looks_like_text(std::string_view bytes) {
  const auto is_control = [](char c) { return (c > 0 && c < '\t') || (c > '\r' && c < ' '); };
  return std::none_of(bytes.begin(), bytes.end(), is_control) &&
         std::any_of(bytes.begin(), bytes.end(), is_digit);
}

/// ImageJ stores all reds, then all greens and then all blues, perhaps after NIH Image's header.
/// Photoshop stores colour after colour, and perhaps their count.
std::optional<Table> binary_table(std::string_view bytes, std::string_view name) {
  constexpr std::size_t kBytes = 3 * kBinaryColors;
  constexpr std::size_t kHeaderBytes = 32;
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
  const bool is_photoshop =
      name.size() > 4 && canonical_name(name.substr(name.size() - 4)) == ".act";
  std::size_t count = kBinaryColors;
  if (starts_with(bytes, "ICOL") && bytes.size() > kHeaderBytes) {
    count = byte(6) * 256 + byte(7);
    bytes.remove_prefix(kHeaderBytes);
    if (count == 0 || bytes.size() < 3 * count) {
      fail(ErrorCode::file, "the file is truncated: its header counts ", count, " colours");
    }
  } else if (is_photoshop && bytes.size() == kBytes + 4) {
    count = std::clamp<std::size_t>(byte(kBytes) * 256 + byte(kBytes + 1), 1, kBinaryColors);
  } else if (bytes.size() != kBytes || looks_like_text(bytes)) {
    return std::nullopt;
  }
  Table table{{}, 3, {"r", "g", "b"}};
  for (std::size_t i = 0; i < 3 * count; ++i) {
    table.numbers.push_back(byte(is_photoshop ? i : i % 3 * count + i / 3));
  }
  return table;
}

Table npy_table(std::string_view bytes) {
  const NpyHeader header = parse_npy_header(bytes);
  const std::vector<std::uint64_t>& shape = header.shape;
  const NumberArray array(header, std::make_shared<const std::string>(bytes));
  // OpenCV's colour maps have the shape (256, 1, 3), and nothing says whether one is BGR.
  if (array.size() == 0 || shape.empty() ||
      (shape.size() > 2 && *std::max_element(shape.begin(), shape.end()) != array.size())) {
    fail(ErrorCode::file, "the array's shape is (", join(shape, ", "),
         "), and a table's must be (entries) or (entries, columns), with red before blue");
  }
  Table table{array.numbers(), shape.size() == 2 ? shape[1] : 1};
  if (!std::all_of(table.numbers.begin(), table.numbers.end(),
                   [](double entry) { return std::isfinite(entry); })) {
    fail(ErrorCode::file, "the table has NaN or infinity");
  }
  return table;
}

/// Colours such as #ff8000, and nothing else. In any other table # begins a comment.
std::optional<Table> hex_table(std::string_view text) {
  constexpr std::string_view kGaps = " \t\n,;\"'[]";
  Table table{{}, 3, {"r", "g", "b"}};
  for (std::size_t at = text.find_first_not_of(kGaps); at != std::string_view::npos;) {
    const std::string_view word = text.substr(at, text.find_first_of(kGaps, at) - at);
    unsigned color = 0;
    if (word.size() != 7 || word.front() != '#' ||
        std::from_chars(word.data() + 1, word.data() + 7, color, 16).ptr != word.data() + 7) {
      return std::nullopt;
    }
    for (const int shift : {16, 8, 0}) {
      table.numbers.push_back(color >> shift & 0xff);
    }
    at = text.find_first_not_of(kGaps, at + word.size());
  }
  return table.numbers.empty() ? std::nullopt : std::optional(table);
}

} // namespace

TableFile parse_table_file(std::string_view bytes, std::string_view name) {
  check_text_size(bytes.size());
  if (starts_with(bytes, kNpyMagic)) {
    return npy_table(bytes);
  }
  if (std::optional<Table> table = binary_table(bytes, name)) {
    return std::move(*table);
  }
  const std::string text = plain_text(bytes);
  if (is_cube_file(text)) {
    return parse_cube(text);
  }
  if (std::optional<Table> table = hex_table(text)) {
    return std::move(*table);
  }
  return parse_table(text);
}

} // namespace rowflow::detail
