#pragma once

#include "walk/window.cuh"

// The traversal of a stage that goes through the rows of its window in its own way.

namespace rowflow::kernels {

/// `Stage::prepare(tile)` comes before the first row, and `Stage::of_tile(tile, channel)` gives the
/// rows of `Stage::kCoupled<Input>` channels from that one on.
template <class Stage, Border kBorder> struct OverTile {
  template <class Shape, class InputRow>
  class On : public WindowTraversal<Stage, kBorder, Shape, InputRow> {
    using Base = WindowTraversal<Stage, kBorder, Shape, InputRow>;
    static constexpr int kRadius = Stage::kRadiusY;

  public:
    using Input = InputRow;

    __forceinline__ On(const Place& place, const StageArguments& arguments)
        : Base(place, arguments), ring(place.shared + arguments.shared_offset, place.lane) {
      Stage::prepare(*this);
    }

    __forceinline__ void take(const Input& input) { ring.push(this->columns.patched(input)); }

    __forceinline__ Input result(const Input& /*newest*/, int y) {
      if (this->needs_border_rows(y)) {
#pragma unroll 1
        for (int dy = -kRadius; dy <= kRadius; ++dy) {
          if (const int from = this->stand_in(y, dy); from != dy) {
            ring.copy(from, dy);
          }
        }
      }
      if constexpr (Stage::template kCoupled<Input> == Input::kChannels) {
        return this->blanked(Stage::of_tile(*this, 0), y);
      } else {
        return this->blanked(channel_by_channel(), y);
      }
    }

    /// The shared memory after the ring, which the planner gives to a stage that needs it.
    __forceinline__ u8* room() const {
      return this->place.shared + this->arguments.shared_offset +
             tile_bytes(kRadius, Input::kChannels * Input::kCells);
    }

    Ring<Input, kRadius> ring;

  private:
    /// One copy of the code serves them all. Registers cannot be indexed, so the results move up.
    __forceinline__ Input channel_by_channel() const {
      Input row{};
#pragma unroll 1
      for (int channel = 0; channel < Input::kChannels; ++channel) {
        const auto newest = Stage::of_tile(*this, channel);
#pragma unroll
        for (int i = 0; i < Input::kCells; ++i) {
#pragma unroll
          for (int place = 0; place + 1 < Input::kChannels; ++place) {
            row.cells[place][i] = row.cells[place + 1][i];
          }
          row.cells[Input::kChannels - 1][i] = newest.cells[0][i];
        }
      }
      return row;
    }
  };
};

/// What a stage of that traversal is unless it says otherwise.
struct TileStage {
  template <class Input> static constexpr int kCoupled = 1;
  template <class Tile> static __forceinline__ void prepare(const Tile& /*tile*/) {}
};

/// The result of `of_tile`.
template <class Tile, int kChannels = 1>
using RowOfTile = Row<typename Tile::Input::Cell, kChannels, Tile::Input::kPixels>;

} // namespace rowflow::kernels
