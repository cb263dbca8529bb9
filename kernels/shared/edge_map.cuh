#pragma once

#include "shared/arguments.cuh"

// `canny` between its two passes: two bits for each pixel. The host includes this file too.

namespace rowflow::kernels {

/// 64 pixels of a row, the leftmost in the lowest bit.
struct alignas(16) EdgeWord {
  u64 candidates; ///< The peaks above the low level.
  u64 edges;      ///< At first those above the high level, and then all that are joined to one.

  constexpr u64 pending() const { return candidates & ~edges; }
};

constexpr int kEdgeWordPixels = 64;

/// A buffer holds the words, with an empty one on every side, and then a link for each tile. A
/// tile is a word wide, and has a row for each lane.
struct EdgeMap {
  int width;
  int height;

  constexpr int tiles_across() const { return (width + kEdgeWordPixels - 1) / kEdgeWordPixels; }
  constexpr int tiles() const { return tiles_across() * ((height + kWarpLanes - 1) / kWarpLanes); }
  /// In words, as are the next two.
  constexpr int pitch() const { return tiles_across() + 2; }
  constexpr int origin() const { return pitch() + 1; }
  constexpr int words() const { return pitch() * (((height + kWarpLanes - 1) & -kWarpLanes) + 2); }
  constexpr u64 bytes() const { return words() * sizeof(EdgeWord) + tiles() * sizeof(u32); }
};

struct LinkLaunch {
  EdgeWord* words;
  EdgeMap map;
};

constexpr int kLinkThreads = 128;

/// The pixels of a word that touch an edge in their own row, or are one.
constexpr u64 beside_edges(u64 left, u64 middle, u64 right) {
  return middle | middle << 1 | middle >> 1 | left >> 63 | right << 63;
}

/// Spreads `seeds` to the top of their runs of `candidates`, as a carry does.
constexpr u64 spread_up(u64 seeds, u64 candidates) {
  return (((candidates + seeds) ^ candidates) & candidates) | seeds;
}

/// tan(22.5 degrees), as OpenCV has it.
constexpr int kTangentBits = 15;
constexpr int kTangent = 13573;

} // namespace rowflow::kernels
