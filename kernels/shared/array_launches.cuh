#pragma once

#include "shared/arguments.cuh"

// What the host hands to the kernels of the array functions. The host includes this file too.

namespace rowflow::kernels::arrays {

constexpr int kVectorBytes = 16;

// Transposition. A block turns one tile, of which each thread loads a lane in four rows.

constexpr int kTileLanes = 8;
constexpr int kTileRows = 128;
constexpr int kTileThreads = kTileLanes * kTileRows / 4;

constexpr int tile_lane_bytes(int element_bytes) { return element_bytes % 3 == 0 ? 24 : 16; }
constexpr int tile_columns(int element_bytes) {
  return kTileLanes * tile_lane_bytes(element_bytes) / element_bytes;
}

struct TransposeLaunch {
  const u8* source;
  u8* sink;
  i64 source_pitch;
  i64 sink_pitch;
  u32 width; ///< Of the source, in elements.
  u32 height;
  u32 tiles_across;
  u32 tiles_down;
};

// The other functions sweep over their input with one large block on each multiprocessor, since
// every block has a result to hand in.

constexpr int kSweepThreads = 1024;

/// One array, or two of one shape. Each row is `head` elements, `vectors` aligned vectors and
/// `tail` elements.
struct Sweep {
  const u8* data[2];
  u64 pitch[2];
  u32 rows;
  u32 head;
  u32 vectors;
  u32 tail;
};

struct SumLaunch {
  Sweep sweep;
  void* sums; ///< An `i64` or a `double` for each block.
};

struct CountLaunch {
  Sweep sweep;
  u32* counts;  ///< They are added to.
  u32* outside; ///< For each block, the ids that have no bin. Written only if there are any.
  u32 bins;
  u32 columns; ///< Of a joint histogram.
  u32 rows;
  u32 copies; ///< Of each counter in shared memory.
};

constexpr int kCacheBits = 12;
constexpr int kCacheSlots = 1 << kCacheBits;

// Words of shared memory for each way of counting. The last counter is for ids that have no bin.
constexpr u32 wide_counter_words(u32 bins, u32 copies) { return (bins + 1) * copies; }
constexpr u32 narrow_counter_words(u32 bins) { return (bins + 1) / 2 + 1; }
constexpr u32 kCachedCounterWords = 2 * kCacheSlots + 1;

/// For kernels that have a thread for each bin.
constexpr int kBinThreads = 256;

struct BinsLaunch {
  u32* counts;
  u8* sink;
  u64 sink_pitch;
  u32 sink_width;
  u32 bins;
};

/// The differences between some samples. `Number` is `u64` for integers and `double` for floats.
template <class Number> struct Differences {
  Number count;
  Number largest;
  Number sum;
  Number sum_of_squares;
};

struct CompareLaunch {
  Sweep sweep;
  void* differences;  ///< One for each block.
  u32 compared_bytes; ///< A mask for every four 8-bit samples, from the start of a row.
  u32 skipped_column; ///< Of 8-bit samples.
};

} // namespace rowflow::kernels::arrays
