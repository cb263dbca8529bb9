#pragma once

#include "walk/window.cuh"

// Gives a row with a channel for each sample of a window that an expression reads.

namespace rowflow::kernels {

template <int kOfChannel, int kAcross, int kDown> struct Tap {
  static constexpr int kChannel = kOfChannel;
  static constexpr int kX = kAcross;
  static constexpr int kY = kDown;
};

template <int kAcross, int kDown> struct Radii {
  static constexpr int kRadiusX = kAcross;
  static constexpr int kRadiusY = kDown;
  static constexpr bool kSeparable = false;
};

/// Copies a lane's cells from a line that is wider by a window's radius.
template <class Cell, int kCells, int kLength>
__forceinline__ void take_tap(Cell (&cells)[kCells], const Line<Cell, kLength>& line, int dx) {
  set_cells(cells,
            line_of<kCells>([&](int i) { return line.at[(kLength - kCells) / 2 + i + dx]; }));
}

template <class Window, Border kBorder, class... Taps> struct NeighboursInRegisters {
  template <class Shape, class Input>
  struct On : InRegisters<Window, kBorder>::template On<Shape, Input> {
    using Base = typename InRegisters<Window, kBorder>::template On<Shape, Input>;
    using Output = Row<typename Input::Cell, sizeof...(Taps), Input::kPixels>;

    __forceinline__ On(const Place& place, const StageArguments& arguments)
        : Base(place, arguments) {}

    __forceinline__ Output result(const Input& /*newest*/, int y) {
      if (this->needs_border_rows(y)) {
        this->fill_border_rows(y);
      }
      Output row;
      int tap = 0;
      (take_tap(row.cells[tap++], this->rows_[Window::kRadiusY + Taps::kY].channels[Taps::kChannel],
                Taps::kX),
       ...);
      return row;
    }
  };
};

template <class Window, Border kBorder, class... Taps> struct NeighboursInTile {
  template <class Shape, class Input>
  class On : public WindowTraversal<Window, kBorder, Shape, Input> {
    static constexpr int kRadius = Window::kRadiusY;

  public:
    using Output = Row<typename Input::Cell, sizeof...(Taps), Input::kPixels>;

    __forceinline__ On(const Place& place, const StageArguments& arguments)
        : WindowTraversal<Window, kBorder, Shape, Input>(place, arguments),
          ring_(place.shared + arguments.shared_offset, place.lane) {}

    __forceinline__ void take(const Input& input) { ring_.push(this->columns.patched(input)); }

    __forceinline__ Output result(const Input& /*newest*/, int y) const {
      Output row;
      take_rows<0>(row, y, this->needs_border_rows(y));
      return row;
    }

  private:
    /// Each row of each channel is fetched and widened once, for all of its taps.
    template <int kIndex>
    __forceinline__ void take_rows(Output& row, int y, bool is_at_edge) const {
      constexpr int kChannel = kIndex % Input::kChannels;
      constexpr int kY = kIndex / Input::kChannels - kRadius;
      if constexpr (((Taps::kChannel == kChannel && Taps::kY == kY) || ...)) {
        const auto line =
            this->columns.widened(ring_.cells(is_at_edge ? this->stand_in(y, kY) : kY, kChannel));
        int tap = 0;
        ((Taps::kChannel == kChannel && Taps::kY == kY ? take_tap(row.cells[tap], line, Taps::kX)
                                                       : void(),
          ++tap),
         ...);
      }
      if constexpr (kIndex + 1 < (2 * kRadius + 1) * Input::kChannels) {
        take_rows<kIndex + 1>(row, y, is_at_edge);
      }
    }

    Ring<Input, kRadius> ring_;
  };
};

} // namespace rowflow::kernels
