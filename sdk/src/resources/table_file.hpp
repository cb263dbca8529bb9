#pragma once

#include <array>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

// The files of `lut` and `palette`. All of these throw ErrorCode::file, rather than guess.

namespace rowflow::detail {

/// Numbers as a file or a list lays them out. What they mean may depend on the frame.
struct Table {
  std::vector<double> numbers;        ///< In reading order.
  std::size_t columns = 1;            ///< It is 1 unless all rows are of one length.
  std::vector<std::string> heading{}; ///< The columns' names, if they have any.
  std::size_t longest_row = 0;        ///< It is 0 unless the rows differ in length.
};

/// A curve for each of R, G and B, or a cube of colours. In the domain and in the entries, black is
/// 0 and white is 1. Entries may lie beyond those.
struct ColorTable {
  bool is_cube = false;
  int size = 0; ///< The entries along one axis, which are at least 2.
  /// The R, G and B that the first and the last entry of each axis stand for. The others lie evenly
  /// between them.
  std::array<double, 3> domain_min{0, 0, 0};
  std::array<double, 3> domain_max{1, 1, 1};
  /// R, G and B. In a cube, the entry for (r, g, b) is at r + size * (g + size * b).
  std::vector<std::array<float, 3>> entries{};
};

using TableFile = std::variant<Table, ColorTable>;

/// From any form that docs/files.md lists. Only `name` tells Photoshop's bytes from ImageJ's.
TableFile parse_table_file(std::string_view bytes, std::string_view name = {});

/// Numbers between line ends, spaces, commas or semicolons, perhaps under a heading.
Table parse_table(std::string_view text);

/// Whether decoded text is a .cube file.
bool is_cube_file(std::string_view text);
ColorTable parse_cube(const std::string& text);

} // namespace rowflow::detail
