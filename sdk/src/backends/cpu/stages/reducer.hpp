#pragma once

#include "backends/cpu/rows/window.hpp"
#include "backends/cpu/stages/accumulators.hpp"
#include "schedule/placement.hpp"

namespace rowflow::detail::cpu {

/// Lets rows through, and gathers a statistic of those that belong to the strip being made.
///
/// Neighbouring strips both compute the rows at their edge, and a crop leaves some that neither
/// does. So each row belongs to one strip, is counted as it first passes, and if it never does is
/// fetched when the strip ends.
class Reducer final : public Rows {
public:
  /// The input lacks the first `left` columns of the node's. `placement` is of that frame.
  Reducer(Context& context, Plane input, int left, const Node& node, const Placement& placement);

  /// For rows [top, bottom) in the output's coordinates, which may lie outside it.
  void begin(Row top, Row bottom);
  const u8* get(Row y, u8* room) override;
  /// As `RowsApart`, if the input has that and the statistic sees no neighbours.
  [[nodiscard]] bool works_apart() const { return input_.apart && radius_ == 0; }
  void get_apart(Row y, u8* const* rooms);
  void finish();
  /// Adds all strips so far to the totals.
  void flush();

private:
  static constexpr int kMostRows = 3;
  /// The window's rows for each of a pixel's samples, from the region's left edge.
  using Parts = std::array<std::array<const u8*, kMostRows>, 4>;

  /// Whether the row is the next to be counted, which it then must be.
  bool claim(Row y);
  Parts parts_of(const u8* const* rows);
  /// Points them at what the reduction is to see.
  void apply_view(Parts& parts) const;
  void count(Parts parts, Row y);

  Context& context_;
  Plane input_;
  const Layout& layout_;
  Rect region_;
  int radius_;
  Placement placement_;
  std::optional<WindowRows> window_;
  std::vector<std::unique_ptr<Accumulator>> accumulators_;
  RowBuffer room_;
  RowBuffer short_parts_; ///< For each row of the window.
  RowBuffer apart_;       ///< For each channel of each.
  decltype(Reduction::view) view_;
  RowBuffer seen_;

  bool owes_totals_ = false;

  // Rows [counted_top_, counted_bottom_) of [top_, bottom_) are done.
  Row top_ = 0;
  Row bottom_ = 0;
  Row counted_top_ = 0;
  Row counted_bottom_ = 0;
};

} // namespace rowflow::detail::cpu
