#pragma once

#include "resources/table_file.hpp"

#include <cstdint>

// What a table's numbers do to a frame's samples. Both functions throw ErrorCode::invalid_chain.

namespace rowflow::detail {

/// The stored values of a frame's black and white, and the largest that its samples can hold.
struct TableLevels {
  int black;
  int white;
  int max;                                 ///< Of their type.
  int greatest = black == 0 ? white : max; ///< Of the bits that they use.
};

/// The result for each stored value from 0 to `levels.max`, not yet rounded. It is a ColorTable
/// if R, G and B are not all treated alike.
std::variant<std::vector<double>, ColorTable> look_up_table(const TableFile& file,
                                                            const TableLevels& levels);

/// R, G and B from black to white, evenly spaced. There are at least 256.
std::vector<std::array<std::uint8_t, 3>> palette_colors(const TableFile& file);

} // namespace rowflow::detail
