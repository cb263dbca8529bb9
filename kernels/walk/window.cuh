#pragma once

#include "walk/border.cuh"
#include "walk/pipeline.cuh"

// Traversals for stages that see a window. A stage is one of these:
// - small, to `kMaxSmallRadius`: `apply(window, parameters)`, a function of window(dx, dy);
// - large: `add_row(sums, terms, dy)` for each of its rows, then `finish(sum)`;
// - separable: `down(column)` of column(dy), then `across(line)` of the results. It `kSlides` if
//   `down` is a plain sum of integers.

namespace rowflow::kernels {

constexpr int kMaxSmallRadius = 2;

/// What both traversals share: the borders left and right, and a separable stage's second half.
template <class Stage, Border kBorder, class Shape, class Input>
struct WindowTraversal : Traversal<Input> {
  using Cell = typename Input::Cell;
  static constexpr int kCells = Input::kCells;
  static constexpr int kRadiusX = Stage::kRadiusX;
  static constexpr int kRadiusY = Stage::kRadiusY;
  static constexpr int kRows = 2 * kRadiusY + 1;

  __forceinline__ WindowTraversal(const Place& place, const StageArguments& arguments)
      : Traversal<Input>(place, arguments), columns(place, arguments.frame) {}

  /// Whether rows outside the frame must be filled before output row `y`.
  __forceinline__ bool needs_border_rows(int y) const {
    return kBorder != Border::blank && near_edge(y, kRadiusY, this->arguments.frame);
  }

  /// Which row of the window stands in for row `dy`. Rows outside the frame feed nothing.
  __forceinline__ int stand_in(int y, int dy) const {
    const Bounds& frame = this->arguments.frame;
    return y < frame.top || y >= frame.bottom
               ? dy
               : inside<kBorder>(y + dy, frame.top, frame.bottom) - y;
  }

  /// From what `down` made of each column.
  template <class Sums>
  __forceinline__ void across(const Sums& sums, Cell (&result)[kCells]) const {
    set_cells(result, Stage::across(columns.widened(unpaired(sums))));
  }

  __forceinline__ Input blanked(Input row, int y) const {
    if constexpr (kBorder == Border::blank) {
      blank_edges<kRadiusX, kRadiusY>(row, y, this->place, this->arguments.frame,
                                      this->arguments.blank);
    }
    return row;
  }

  Columns<Shape, kBorder, kRadiusX> columns;
};

/// Keeps a small window's rows in registers.
template <class Stage, Border kBorder> struct InRegisters {
  template <class Shape, class Input>
  class On : public WindowTraversal<Stage, kBorder, Shape, Input> {
    using Base = WindowTraversal<Stage, kBorder, Shape, Input>;
    using Cell = typename Input::Cell;
    static constexpr int kCentre = Stage::kRadiusY;
    static constexpr int kMargin = Stage::kSeparable ? 0 : Stage::kRadiusX;

    struct Kept {
      Line<Cell, Input::kCells + 2 * kMargin> channels[Input::kChannels];
    };

  public:
    using Base::Base;

    /// In an unrolled loop these moves only rename registers.
    __forceinline__ void take(const Input& input) {
#pragma unroll
      for (int i = 0; i < 2 * kCentre; ++i) {
        rows_[i] = rows_[i + 1];
      }
      const Input row = this->columns.patched(input);
#pragma unroll
      for (int channel = 0; channel < Input::kChannels; ++channel) {
        const auto own = line_of<Input::kCells>([&](int i) { return row.cells[channel][i]; });
        if constexpr (Stage::kSeparable) {
          rows_[2 * kCentre].channels[channel] = own;
        } else {
          rows_[2 * kCentre].channels[channel] = this->columns.widened(own);
        }
      }
    }

    __forceinline__ Input result(const Input& /*newest*/, int y) {
      if (this->needs_border_rows(y)) {
        fill_border_rows(y);
      }
      Input row;
#pragma unroll
      for (int channel = 0; channel < Input::kChannels; ++channel) {
        const auto cell_at = [&](int i, int dy) {
          return rows_[kCentre + dy].channels[channel].at[kMargin + i];
        };
        if constexpr (Stage::kSeparable) {
          const auto down = [&](int i) {
            return Stage::down([&](int dy) { return cell_at(i, dy); });
          };
          this->across(line_of<Input::kCells>(down), row.cells[channel]);
        } else {
#pragma unroll
          for (int i = 0; i < Input::kCells; ++i) {
            row.cells[channel][i] = Stage::apply(
                [&](int dx, int dy) { return cell_at(i + dx, dy); }, this->arguments.parameters);
          }
        }
      }
      return this->blanked(row, y);
    }

  protected:
    __forceinline__ void fill_border_rows(int y) {
#pragma unroll
      for (int dy = -kCentre; dy <= kCentre; ++dy) {
        const int wanted = this->stand_in(y, dy);
#pragma unroll
        for (int from = -kCentre; from <= kCentre; ++from) {
          if (can_stand_in(from, dy) && from == wanted) {
            rows_[kCentre + dy] = rows_[kCentre + from];
          }
        }
      }
    }

    /// A repeated row lies nearer the centre on the same side, and a reflected one anywhere.
    static constexpr bool can_stand_in(int from, int dy) {
      return dy != 0 && from != dy &&
             (kBorder == Border::reflect || (from * dy >= 0 && from * from < dy * dy));
    }

    Kept rows_[2 * kCentre + 1]{};
  };
};

/// A window's rows of one lane, in shared memory. A lane touches only its own cells.
template <class Row, int kRadius> class Ring {
  static constexpr u32 kBytes = tile_bytes(kRadius, Row::kChannels* Row::kCells);
  static constexpr u32 kRowBytes = kBytes / (2 * kRadius + 1);
  static constexpr u32 kChannelBytes = kRowBytes / Row::kChannels;
  static_assert(Row::kCells * sizeof(u32) % sizeof(uint4) == 0);

public:
  __forceinline__ Ring(u8* tile, int lane) : first_(tile + lane * sizeof(uint4)) {}

  /// It takes the place of the oldest.
  __forceinline__ void push(const Row& row) {
#pragma unroll
    for (int channel = 0; channel < Row::kChannels; ++channel) {
      store_cells(row.cells[channel], first_ + oldest_ + channel * kChannelBytes, kWarpLanes);
    }
    oldest_ = wrapped(oldest_ + kRowBytes);
  }

  __forceinline__ auto cells(int dy, int channel) const {
    Line<typename Row::Cell, Row::kCells> line;
    load_cells(line.at, row_at(dy) + channel * kChannelBytes, kWarpLanes);
    return line;
  }

  __forceinline__ void copy(int from, int to) const {
    Words<Row::kChannels * Row::kCells> words;
    words.load(row_at(from), kWarpLanes);
    words.store(row_at(to), kWarpLanes);
  }

private:
  /// For an offset below twice the ring's size.
  static __forceinline__ u32 wrapped(u32 offset) { return min(offset, offset - kBytes); }

  __forceinline__ u8* row_at(int dy) const {
    return first_ + wrapped(oldest_ + (kRadius + dy) * kRowBytes);
  }

  u8* first_;
  u32 oldest_ = 0;
};

/// Keeps the rows of a window that registers cannot hold in a ring.
template <class Stage, Border kBorder> struct InTile {
  template <class Shape, class Input>
  class On : public WindowTraversal<Stage, kBorder, Shape, Input> {
    using Base = WindowTraversal<Stage, kBorder, Shape, Input>;
    using Cell = typename Input::Cell;
    static constexpr int kRadius = Stage::kRadiusY;
    static constexpr int kCellCount = Input::kCells;

  public:
    __forceinline__ On(const Place& place, const StageArguments& arguments)
        : Base(place, arguments), ring_(place.shared + arguments.shared_offset, place.lane) {}

    __forceinline__ void take(const Input& input) {
      const Input row = this->columns.patched(input);
      if (slides() && is_summed_) {
        add_to_sums<-1>(-kRadius);
        each_sum([&](Cell& sum, int channel, int i) {
          sum = add_product<1>(sum, row.cells[channel][i]);
        });
      }
      ring_.push(row);
    }

    __forceinline__ Input result(const Input& /*newest*/, int y) {
      if (this->needs_border_rows(y)) {
        fill_border_rows(y);
        is_summed_ = false;
      }
      if (slides() && !is_summed_) {
        sum_afresh();
      }
      Input row;
#pragma unroll
      for (int channel = 0; channel < Input::kChannels; ++channel) {
        if constexpr (slides()) {
          this->across(line_of<kCellCount>([&](int i) { return sums_.cells[channel][i]; }),
                       row.cells[channel]);
        } else if constexpr (Stage::kSeparable) {
          this->across(down(channel), row.cells[channel]);
        } else if constexpr (kRadius <= kMaxSmallRadius && Stage::kRadiusX <= kMaxSmallRadius) {
          set_cells(row.cells[channel], at_once(channel));
        } else {
          set_cells(row.cells[channel], row_by_row(channel));
        }
      }
      return this->blanked(row, y);
    }

  private:
    static constexpr bool slides() {
      if constexpr (Stage::kSeparable) {
        return Stage::kSlides;
      }
      return false;
    }

    __forceinline__ void fill_border_rows(int y) const {
#pragma unroll 1
      for (int dy = -kRadius; dy <= kRadius; ++dy) {
        if (const int from = this->stand_in(y, dy); from != dy) {
          ring_.copy(from, dy);
        }
      }
    }

    __forceinline__ auto down(int channel) const {
      const auto rows =
          line_of<Base::kRows>([&](int i) { return ring_.cells(i - kRadius, channel); });
      return line_of<kCellCount>(
          [&](int i) { return Stage::down([&](int dy) { return rows.at[kRadius + dy].at[i]; }); });
    }

    __forceinline__ auto at_once(int channel) const {
      const auto rows = line_of<Base::kRows>(
          [&](int i) { return this->columns.widened(ring_.cells(i - kRadius, channel)); });
      return line_of<kCellCount>([&](int i) {
        return Stage::apply(
            [&](int dx, int dy) { return rows.at[kRadius + dy].at[Stage::kRadiusX + i + dx]; },
            this->arguments.parameters);
      });
    }

    __forceinline__ auto row_by_row(int channel) const {
      const auto terms_of = [&](int dy) {
        const auto cells = ring_.cells(dy, channel);
        return unpaired(line_of<kCellCount>(
            [&](int i) { return as_lanes<typename Stage::Term>(cells.at[i]); }));
      };
      constexpr int kSums = decltype(terms_of(0))::kCount;
      Line<typename Stage::Sum, kSums> sums{};
#pragma unroll 1
      for (int dy = -kRadius; dy <= kRadius; ++dy) {
        Stage::add_row(sums, this->columns.widened(terms_of(dy)), dy);
      }
      return line_of<kSums>([&](int i) { return Stage::finish(sums.at[i]); });
    }

    template <class Visit> __forceinline__ void each_sum(const Visit& visit) {
#pragma unroll
      for (int i = 0; i < Input::kChannels * kCellCount; ++i) {
        visit(sums_.cells[i / kCellCount][i % kCellCount], i / kCellCount, i % kCellCount);
      }
    }

    template <int kWeight> __forceinline__ void add_to_sums(int dy) {
      const auto row =
          line_of<Input::kChannels>([&](int channel) { return ring_.cells(dy, channel); });
      each_sum([&](Cell& sum, int channel, int i) {
        sum = add_product<kWeight>(sum, row.at[channel].at[i]);
      });
    }

    __forceinline__ void sum_afresh() {
      sums_ = {};
#pragma unroll 1
      for (int dy = -kRadius; dy <= kRadius; ++dy) {
        add_to_sums<1>(dy);
      }
      is_summed_ = true;
    }

    Ring<Input, kRadius> ring_;
    /// Of the ring's columns, for a stage that slides. A cell holds the sum of 31 samples.
    Input sums_{};
    bool is_summed_ = false;
  };
};

} // namespace rowflow::kernels
