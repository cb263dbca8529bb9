#pragma once

#include "shared/arguments.cuh"

// Which rows of a stream a pass can compute next. The host includes this file too, so that both
// ends of the rings and every executor count alike.

namespace rowflow::kernels {

/// How many rows `later` lies past `earlier`. Positions wrap, and only their distances mean much.
constexpr int rows_between(u32 earlier, u32 later) { return static_cast<int>(later - earlier); }

constexpr int fewer(int a, int b) { return a < b ? a : b; }

/// What a stream and one of its passes settle when planning.
struct RingGeometry {
  int height;       ///< Of a frame.
  int depth;        ///< Slots in every ring.
  int totals_slots; ///< Frames whose statistics can be in flight.
  int pairing;      ///< 2 if any ring holds 4:2:0 rows. An image then starts in an even slot.
  bool endless;
  int reach; ///< The pass reads this many rows on each side of one.
  int step;  ///< 2 if it reads or writes 4:2:0 rows, and else 1.

  /// For rows of the pass. `step` is a power of two.
  constexpr int whole_steps(int rows) const { return rows & -step; }
  /// Rows that must stay in the ring above the next to be computed.
  constexpr int history() const { return whole_steps(reach + step - 1); }
};

/// Rows to compute, with the rows of the same image that lie around them. Treated as a frame of
/// its own, such a band has a wrong border only where nothing is kept.
struct Batch {
  int above;
  int rows;
  int below;

  constexpr int height() const { return above + rows + below; }
};

/// The next row of a pass, of the producer or of the consumer.
struct Cursor {
  u32 position;
  int slot;
  int row;         ///< In its frame.
  int above;       ///< Rows of its image before it, as far as they matter.
  int totals_slot; ///< Where its frame's statistics go.

  /// Rows to the end of the frame or of the ring.
  constexpr int run(const RingGeometry& geometry) const {
    return fewer(geometry.height - row, geometry.depth - slot);
  }

  /// The input is in up to `available`, where with `is_end` the image ends. No rows means wait.
  constexpr Batch next_batch(const RingGeometry& geometry, u32 available, bool is_end,
                             int most) const {
    const int rest = geometry.height - row;
    const int in = rows_between(position, available);
    const bool has_frame = !geometry.endless && in >= rest;
    const int image = has_frame ? rest : in;
    const int ready = has_frame || is_end ? image : geometry.whole_steps(image - geometry.reach);
    const int rows = ready > 0 ? fewer(fewer(ready, most), run(geometry)) : 0;
    return {above, rows, fewer(image - rows, geometry.reach)};
  }

  /// The slot of the first row of a band that reaches `above` rows up.
  constexpr int band_slot(const RingGeometry& geometry) const {
    return slot >= above ? slot - above : slot - above + geometry.depth;
  }

  /// For no more than `run`.
  constexpr void advance(const RingGeometry& geometry, int rows) {
    move(geometry, rows);
    above = fewer(above + rows, geometry.history());
    row += rows;
    if (row == geometry.height) {
      end_frame(geometry);
      if (!geometry.endless) {
        end_image(geometry);
      }
    }
  }

  /// Also ends a frame that has begun.
  constexpr void end_image(const RingGeometry& geometry) {
    if (row > 0) {
      end_frame(geometry);
    }
    above = 0;
    move(geometry, slot & (geometry.pairing - 1));
  }

private:
  constexpr void move(const RingGeometry& geometry, int rows) {
    position += rows;
    slot = slot + rows == geometry.depth ? 0 : slot + rows;
  }

  constexpr void end_frame(const RingGeometry& geometry) {
    row = 0;
    totals_slot = totals_slot + 1 == geometry.totals_slots ? 0 : totals_slot + 1;
  }
};

/// Counters wrap within a stream's first rows, so that every use tries it and not one in 2^32.
constexpr u32 kFirstPosition = 0xffffffe0;
constexpr Cursor kFirstRow{kFirstPosition, 0, 0, 0, 0};

} // namespace rowflow::kernels
