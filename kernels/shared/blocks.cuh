#pragma once

#include "shared/arguments.cuh"

// Blocks of pixels, and the regions in which their means are shown. The host includes this file
// too.

namespace rowflow::kernels {

/// Columns [left, right) and rows [top, bottom), inside the frame and not empty.
struct Region {
  u16 left;
  u16 top;
  u16 right;
  u16 bottom;
};

/// They travel among a launch's arguments.
constexpr int kMaxRegions = 256;

struct Regions {
  int count;
  Region hull; ///< Around them all.
  Region at[kMaxRegions];
};

/// Samples [first, end) along one side of a plane.
struct Stretch {
  int first;
  int end;
};

constexpr int samples_before(int pixel, int shift) { return (pixel + (1 << shift) - 1) >> shift; }

/// Those of a block. A subsampled one belongs to the block of its first pixel.
constexpr Stretch samples_of_block(int index, int block, int shift, int side) {
  const int end = samples_before((index + 1) * block, shift);
  return {samples_before(index * block, shift), end < side ? end : side};
}

/// Those that have any pixel in [first, end).
constexpr Stretch samples_under(int first, int end, int shift) {
  return {first >> shift, samples_before(end, shift)};
}

constexpr Stretch common_part(Stretch a, Stretch b) {
  return {a.first > b.first ? a.first : b.first, a.end < b.end ? a.end : b.end};
}

/// The blocks that have any of those, however the plane is subsampled.
constexpr Stretch blocks_under(int first, int end, int block) {
  constexpr int kCoarsest = 4; // The rows of one field's 4:2:0 chroma.
  return {(first & -kCoarsest) / block, (end - 1) / block + 1};
}

/// One channel of a frame. Its sizes count samples.
struct Channel {
  u8* first;
  i64 pitch; ///< In bytes.
  int step;
  int width;
  int height;
  int shift_x;
  int shift_y;
  bool has_spare; ///< A repeat of the last sample follows it, as in YUY2 of an odd width.
};

struct BlockMeansLaunch {
  Channel channels[3];
  int block;
  int group; ///< The threads that share a block: a power of two, up to a warp.
  int channel_count;
  Stretch columns; ///< Of blocks.
  Stretch rows;
  Regions regions;
};

constexpr int kBlockMeansThreads = 128;

} // namespace rowflow::kernels
