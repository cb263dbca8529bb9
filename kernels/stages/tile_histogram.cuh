#pragma once

#include "shared/tone_tables.cuh"
#include "walk/pipeline.cuh"
#include "walk/samples.cuh"

namespace rowflow::kernels {

/// Counts each level in each tile. levels are the address of the counts, and a tile's width and
/// height.
///
/// The counts are cut into pages of 256, too many for shared memory. But a block's pixels lie in
/// few tiles, and a deep frame's within few pages. So each of `kSlots` goes to the first page that
/// asks for it, and other pages count straight into device memory.
template <class Sample, int kTiles, int kSlots> struct TileHistogram {
  template <class Shape, class Input> class On : public Traversal<Input> {
    static constexpr u32 kPagesInTile = (kWhite<Sample> + 1) / kPageCounts;
    static constexpr bool kHasOnePage = kTiles == 1 && kPagesInTile == 1;

  public:
    static constexpr bool kCounts = true;
    static constexpr bool kCanPublish = true; // It has no totals.

    __forceinline__ On(const Place& place, const StageArguments& arguments)
        : Traversal<Input>(place, arguments),
          pixels_(pixels_between<Input::kPixels>(place.x, place.owned.left, place.owned.right)),
          per_column_(1.0F / arguments.parameters[2]), per_row_(1.0F / arguments.parameters[3]) {}

    /// Beside a branch that reaches further, it also gets rows that other warps count.
    __forceinline__ Input result(const Input& row, int y) {
      if (pixels_ != 0 && y >= this->place.owned.top && y < this->place.owned.bottom) {
        count_row(row, y,
                  [&](int i) { return Shape::kAligned || owns(i) ? this->place.x + i : -1; });
        if constexpr (kTiles > 1) {
          count_reflections(row, y);
        }
      }
      return row;
    }

    __forceinline__ void finish() const {
      for (u32 i = threadIdx.x; i < kSlots * kPageCounts; i += blockDim.x) {
        if (const u32 count = slots()[i]; count != 0) {
          const u32 page = kHasOnePage ? 0 : tags()[i / kPageCounts] - 1;
          atomicAdd(counts() + page * kPageCounts + i % kPageCounts, count);
        }
      }
    }

  private:
    __forceinline__ bool owns(int pixel) const { return (pixels_ >> pixel & 1) != 0; }

    __forceinline__ u32* counts() const {
      return const_cast<u32*>(table_in<u32>(this->arguments.parameters));
    }
    __forceinline__ u32* slots() const {
      return reinterpret_cast<u32*>(this->place.counters + this->arguments.shared_offset);
    }
    /// Each slot's page plus 1.
    __forceinline__ u32* tags() const { return slots() + kSlots * kPageCounts; }

    static __forceinline__ u32 tile_of(int at, float per_pixel) {
      return kTiles == 1 ? 0 : static_cast<u32>((at + 0.5F) * per_pixel);
    }

    /// `column(pixel)` is negative for one that does not count.
    template <class Column> __forceinline__ void count_row(const Input& row, int y, Column column) {
      const u32 first_tile = tile_of(y, per_row_) * kTiles;
#pragma unroll
      for (int i = 0; i < Input::kPixels; ++i) {
        if (const int x = column(i); x >= 0) {
          const u32 level = level_at<Sample>(row, i);
          count((first_tile + tile_of(x, per_column_)) * kPagesInTile + level / kPageCounts,
                level % kPageCounts);
        }
      }
    }

    __forceinline__ void count_reflections(const Input& row, int y) {
      const Bounds& frame = this->arguments.region;
      const int width = kTiles * this->arguments.parameters[2];
      const int height = kTiles * this->arguments.parameters[3];
      const bool has_columns = this->place.x + Input::kPixels + width >= 2 * frame.right;
      const bool has_rows = y + 1 + height >= 2 * frame.bottom;
      if (width == frame.right || !(has_columns || has_rows)) {
        return;
      }
      const int across = reflections(frame.right, width);
      const int turns = across * reflections(frame.bottom, height);
#pragma unroll 1
      for (int turn = 1; turn < turns; ++turn) {
        if (const int to_y = reflection(y, turn / across, frame.bottom, height); to_y >= 0) {
          count_row(row, to_y, [&](int i) {
            return owns(i) ? reflection(this->place.x + i, turn % across, frame.right, width) : -1;
          });
        }
      }
    }

    __forceinline__ void count(u32 page, u32 offset) {
      const u32 slot = page % kSlots;
      if (!kHasOnePage && page != page_) {
        page_ = page;
        u32 tag = *static_cast<volatile u32*>(tags() + slot);
        tag = tag != 0 ? tag : atomicCAS(tags() + slot, 0U, page + 1);
        has_slot_ = tag == 0 || tag == page + 1;
      }
      if (kHasOnePage || has_slot_) {
        atomicAdd(slots() + slot * kPageCounts + offset, 1U);
      } else {
        atomicAdd(counts() + page * kPageCounts + offset, 1U);
      }
    }

    u32 pixels_;
    float per_column_;
    float per_row_;
    u32 page_ = ~0U; ///< That of the last pixel.
    bool has_slot_ = false;
  };
};

} // namespace rowflow::kernels
