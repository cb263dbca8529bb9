#pragma once

#include "common/excerpt.hpp"
#include "common/text.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The header of a NumPy .npy file. It is all inline, since rowflow::io uses it too.

namespace rowflow::detail {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// The first so many bytes of a file hold any header that can be read.
inline constexpr std::size_t kNpyStartBytes = 1 << 17;

struct NpyHeader {
  std::string type; ///< Such as <f4.
  bool is_fortran_order = false;
  std::vector<std::uint64_t> shape;
  std::size_t data_offset = 0; ///< From the start of the file.

  /// The type with no byte order, such as f4.
  [[nodiscard]] std::string_view element() const {
    return std::string_view(type).substr(type.find_first_of("<>=|") == 0 ? 1 : 0);
  }

  /// Whether its byte order is not this machine's.
  [[nodiscard]] bool is_swapped() const {
    return starts_with(type, __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? ">" : "<");
  }
};

/// Reads the Python dictionary that describes an array.
class NpyHeaderReader {
public:
  explicit NpyHeaderReader(std::string_view text) : rest_(text) {}

  NpyHeader read() {
    std::optional<std::string_view> type;
    std::optional<bool> is_fortran_order;
    std::optional<std::vector<std::uint64_t>> shape;
    expect("{");
    while (!take("}")) {
      const std::string_view key = string();
      expect(":");
      if (key == "descr") {
        if (take("[")) {
          fail(ErrorCode::file, "the array holds records, and not plain numbers");
        }
        type = string();
      } else if (key == "fortran_order") {
        is_fortran_order = boolean();
      } else if (key == "shape") {
        shape = tuple();
      } else {
        fail(ErrorCode::file, "the .npy header has an unknown field ", excerpt(key));
      }
      take(",");
    }
    if (!type || !is_fortran_order || !shape) {
      fail(ErrorCode::file, "the .npy header lacks descr, fortran_order or shape");
    }
    return {std::string(*type), *is_fortran_order, *shape};
  }

private:
  [[noreturn]] void fail_here() const {
    fail(ErrorCode::file, "the .npy header is damaged at ",
         rest_.empty() ? "its end" : excerpt(rest_));
  }

  void skip_spaces() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\n"), rest_.size()));
  }

  bool take(std::string_view token) {
    skip_spaces();
    const bool is_next = starts_with(rest_, token);
    rest_.remove_prefix(is_next ? token.size() : 0);
    return is_next;
  }

  void expect(std::string_view token) {
    if (!take(token)) {
      fail_here();
    }
  }

  std::string_view string() {
    skip_spaces();
    const std::string_view quote = starts_with(rest_, "\"") ? "\"" : "'";
    expect(quote);
    const std::string_view text = rest_.substr(0, rest_.find(quote));
    rest_.remove_prefix(text.size());
    expect(quote);
    return text;
  }

  bool boolean() {
    if (take("True")) {
      return true;
    }
    expect("False");
    return false;
  }

  std::vector<std::uint64_t> tuple() {
    constexpr std::size_t kMostAxes = 64; // NumPy's own limit.
    std::vector<std::uint64_t> sides;
    expect("(");
    while (!take(")")) {
      const auto [end, error] =
          std::from_chars(rest_.data(), rest_.data() + rest_.size(), sides.emplace_back());
      if (error != std::errc() || sides.size() > kMostAxes) {
        fail_here();
      }
      rest_.remove_prefix(end - rest_.data());
      take("L"); // As Python 2 wrote long integers.
      take(",");
    }
    return sides;
  }

  std::string_view rest_;
};

/// From the start of a file. The type and the shape are not checked. Throws ErrorCode::file.
inline NpyHeader parse_npy_header(std::string_view start) {
  constexpr std::size_t kLongestHeader = 65535;
  if (!starts_with(start, kNpyMagic)) {
    fail(ErrorCode::file, "it is not a NumPy .npy file. Save the array with numpy.save.");
  }
  std::size_t offset = kNpyMagic.size();
  const auto take = [&](std::size_t count) {
    if (start.size() - offset < count) {
      fail(ErrorCode::file, "the file is truncated: it ends in its header");
    }
    offset += count;
    return start.substr(offset - count, count);
  };
  const int version = static_cast<unsigned char>(take(2).front());
  if (version < 1 || version > 3) {
    fail(ErrorCode::file, "it is a .npy file of version ", version, "; only 1 to 3 can be read");
  }
  std::size_t length = 0;
  int shift = 0;
  for (const char byte : take(version == 1 ? 2 : 4)) {
    length |= std::size_t{static_cast<unsigned char>(byte)} << shift;
    shift += 8;
  }
  if (length > kLongestHeader) {
    fail(ErrorCode::file, "the .npy header is damaged: it claims to have ", length, " bytes");
  }
  NpyHeader header = NpyHeaderReader(take(length)).read();
  header.data_offset = offset;
  return header;
}

} // namespace rowflow::detail
