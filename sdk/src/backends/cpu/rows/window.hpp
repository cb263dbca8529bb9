#pragma once

#include "backends/cpu/rows/plane.hpp"
#include "graph/border.hpp"

// What every stage that sees neighbours needs: the rows around one, and borders.

namespace rowflow::detail::cpu {

struct WindowShape {
  int radius_x = 0;
  int radius_y = 0;
  Border border = Border::replicate;
  int shift_y = 0; ///< How far its plane is subsampled downward.

  [[nodiscard]] int width() const { return 2 * radius_x + 1; }
  [[nodiscard]] int height() const { return 2 * radius_y + 1; }
};

/// Fills in the border on both sides of a row whose samples take `cell_bytes` each.
class SideBorders {
public:
  SideBorders(const Plane& plane, const WindowShape& shape, int cell_bytes);

  void fill(u8* row) const;

private:
  int cell_bytes_;
  std::vector<std::pair<int, int>> moves_; ///< To and from, in bytes.
};

/// How a ring holds its rows.
struct Cells {
  int bytes = 1;          ///< Of each. Integer samples are widened to this.
  bool has_sides = false; ///< A stage that goes down columns first adds its side borders after.
  bool is_paired = false; ///< By `Kernels::pair_up`.
};

/// A ring of a stage's input, in the form that its kernel takes.
class WindowRows {
public:
  WindowRows(Context& context, Plane input, const WindowShape& shape, Cells cells);

  /// From the window's top row to its bottom one. They outlast the next call, if that is for a
  /// neighbouring row.
  const u8* const* around(Row y);

private:
  void fill(Row y, u8* slot) const;

  Context& context_;
  Plane input_;
  WindowShape shape_;
  Cells cells_;
  int plain_bytes_; ///< Of a cell before it is paired.
  SideBorders sides_;
  RowBuffer scratch_;
  RowCache ring_;
  std::vector<const u8*> rows_;
};

/// Gives `blank` within the radius of an edge, in place of what `plane` has there.
Plane blanked(Context& context, const Plane& plane, const WindowShape& shape, float blank);

/// How many neighbours to combine first, so that a window of `size` then takes the fewest terms.
/// 1 if that would not pay for the extra pass.
int run_length(int size);

} // namespace rowflow::detail::cpu
