#pragma once

#include "stages/rank.cuh"
#include "walk/tile.cuh"

namespace rowflow::kernels {

/// The least or the greatest of a cross or a disc. `kHeights` say how far each of its columns
/// reaches up and down, from the middle one outward. None reaches further than the one before.
template <bool kGreatest, int... kHeights> class ShapedExtreme : public TileStage {
public:
  static constexpr bool kSeparable = false;
  static constexpr int kRadiusX = sizeof...(kHeights) - 1;
  static constexpr int kRadiusY = kRadiusX;

  /// For a small one.
  template <class Window>
  static __forceinline__ auto apply(const Window& in, const u32* /*parameters*/) {
    const auto column = [&](int x) {
      const int dx = x - kRadiusX;
      auto best = in(dx, 0);
#pragma unroll
      for (int dy = 1; dy <= kRadiusY; ++dy) {
        if (reaching(dy) > (dx < 0 ? -dx : dx)) {
          best = Pick{}(best, Pick{}(in(dx, -dy), in(dx, dy)));
        }
      }
      return best;
    };
    return joined<2 * kRadiusX + 1>(column, Pick{});
  }

  template <class Tile> static __forceinline__ auto of_tile(const Tile& tile, int channel) {
    auto columns = tile.ring.cells(0, channel);
    auto best = columns;
    grow<0>(tile, channel, columns, best);
    RowOfTile<Tile> row;
    set_cells(row.cells[0], best);
    return row;
  }

private:
  using Pick = PickExtreme<kGreatest>;

  /// How many columns, from the middle one outward, reach so far.
  static constexpr int reaching(int height) { return ((kHeights >= height ? 1 : 0) + ...); }

  /// The lane's columns grow by a row at each end. Those of the shape that are now complete join
  /// in.
  template <int kHeight, class Tile, class Cells>
  static __forceinline__ void grow(const Tile& tile, int channel, Cells& columns, Cells& best) {
    constexpr int kFirst = reaching(kHeight + 1);
    constexpr int kRun = reaching(kHeight) - kFirst;
    if constexpr (kRun > 0) {
      const auto runs_from = [&](int dx) {
        const auto cell = [&](int i) { return tile.columns.at(columns, dx + i); };
        return joined_runs<kRun>(line_of<Cells::kCount + kRun - 1>(cell), Pick{});
      };
      best = picked(best, picked(runs_from(1 - kFirst - kRun), runs_from(kFirst)));
    }
    if constexpr (kHeight < kRadiusY) {
      columns = picked(columns, picked(tile.ring.cells(-kHeight - 1, channel),
                                       tile.ring.cells(kHeight + 1, channel)));
      grow<kHeight + 1>(tile, channel, columns, best);
    }
  }

  template <class Cells> static __forceinline__ Cells picked(const Cells& a, const Cells& b) {
    return line_of<Cells::kCount>([&](int i) { return Pick{}(a.at[i], b.at[i]); });
  }
};

} // namespace rowflow::kernels
