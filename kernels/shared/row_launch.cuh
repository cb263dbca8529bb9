#pragma once

#include "shared/row_schedule.cuh"

// What the host hands to the kernel of a stream's pass, and the words by which the two talk while
// it runs. The host includes this file too.

namespace rowflow::kernels {

/// A warp reads all of a ring's `Signals` with one load.
constexpr int kMostRowBlocks = kWarpLanes - 1;

/// Lies in mapped memory. Each word has one writer, which releases it, and its readers acquire it.
struct alignas(128) Signals {
  /// The number of the launch that may wait for this ring's rows. The host writes it.
  u32 visit;
  /// How far each of the ring's writers has got: the producer, or the blocks of the pass before.
  u32 rows[kMostRowBlocks];
};

/// A resident kernel leaves after so long with no rows, and after so long in any case. That bounds
/// the wait of whoever needs the GPU to be idle, as `cudaFree` does.
constexpr u32 kIdleNanoseconds = 2'000'000;
constexpr u32 kBusyNanoseconds = 10'000'000;

/// What one launch is to do.
struct Order {
  u32 available; ///< Where its input ends, unless it polls.
  bool is_end;   ///< The image ends there too.
  bool polls;
  u32 visit;
};

/// Its `Launch` has the rings as frames, and the totals of the first slot.
struct RowLaunch {
  RingGeometry geometry;
  Order order;
  const Signals* input;
  int input_writers;
  Signals* output;
  u32* left;       ///< Each block's latest visit that is over. It lies in mapped memory.
  Cursor* cursors; ///< Each block's, between launches. Positions count from the first row's.
  int most_rows;   ///< Of a batch: what the planes' strips cover.
  int tasks;       ///< The parts that the planes are cut into, which the blocks share out.
  int source_chroma_shift;
  int sink_chroma_shift;
  int slot_words;
  u32 halved_loads; ///< A bit for each further plane that is subsampled downward.
};

} // namespace rowflow::kernels
