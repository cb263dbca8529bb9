#pragma once

#include "backends/cpu/rows/context.hpp"

#include <vector>

namespace rowflow::detail::cpu {

/// Takes the same cells out of every row. Shuffles of 16 bytes do that several times faster than
/// a load for each cell, or a gather instruction.
class Picker {
public:
  /// `sources` has the number of a cell in the row for each of the result's.
  Picker(const std::vector<int>& sources, int cell_bytes, int row_bytes);

  using Rows = std::array<const u8*, 2>;

  [[nodiscard]] bool changes_nothing() const { return changes_nothing_; }

  /// From one row, or from two at once. Each goes to its room, as at least 16 bytes, unless it
  /// already begins with the result.
  [[nodiscard]] Rows picked(Context& context, const Rows& rows,
                            const std::array<u8*, 2>& rooms) const;

private:
  int bytes_;
  bool changes_nothing_;
  int pieces_to_a_block_ = 1;
  std::vector<Piece> pieces_;
  std::vector<std::int32_t> first_pieces_;
  std::vector<std::int32_t> offsets_;
};

} // namespace rowflow::detail::cpu
