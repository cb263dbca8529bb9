#pragma once

#include "shared/edge_map.cuh"
#include "walk/lanes.cuh"

// The kernel between `canny`'s passes, which makes an edge of every candidate that is joined to
// one.
//
// A warp floods its own tile, 64 pixels to an instruction. Where new edges touch candidates of
// another tile, it floods that tile next, unless another warp already has it on its list. Edges
// only grow, so the order makes no difference, and no warp ever waits for another.

namespace rowflow::kernels {

class LinkEdges {
public:
  using Launch = LinkLaunch;
  static constexpr int kThreads = kLinkThreads;
  static constexpr int kResidentBlocks = 8;

  static __forceinline__ void run(const Launch& launch) {
    // A list runs through the links of its tiles, which are 0 for a tile on no list.
    constexpr int kNone = -1;
    constexpr int kLinkOffset = 2;
    u32* links = reinterpret_cast<u32*>(launch.words + launch.map.words());
    int tile = (blockIdx.x * kThreads + threadIdx.x) / kWarpLanes;
    int list = kNone;
    while (tile != kNone && tile < launch.map.tiles()) {
      u32 touched = flood(launch, tile);
      if (touched != 0) {
        __threadfence();
        __syncwarp();
      }
      int next = kNone;
      if (lane() == 0) {
        for (; touched != 0; touched &= touched - 1) {
          const int place = __ffs(touched) - 1;
          const int other = tile + (place / 3 - 1) * launch.map.tiles_across() + place % 3 - 1;
          if (next == kNone) {
            next = other;
          } else if (atomicCAS(links + other, 0U, list + kLinkOffset) == 0) {
            list = other;
          }
        }
        if (next == kNone && list != kNone) {
          next = list;
          list = atomicExch(links + next, 0U) - kLinkOffset;
          __threadfence(); // Whoever found it on this list relies on its edges being seen.
        }
      }
      __syncwarp();
      tile = __shfl_sync(kAllLanes, next, 0);
    }
  }

private:
  static __forceinline__ int lane() { return threadIdx.x % kWarpLanes; }

  /// Past the cache that other multiprocessors do not keep up to date.
  static __forceinline__ EdgeWord load(const EdgeWord* from) {
    EdgeWord word;
    asm volatile("ld.volatile.global.v2.u64 {%0, %1}, [%2];"
                 : "=l"(word.candidates), "=l"(word.edges)
                 : "l"(from)
                 : "memory");
    return word;
  }

  struct Three {
    __forceinline__ explicit Three(const EdgeWord* middle_word)
        : left(load(middle_word - 1)), middle(load(middle_word)), right(load(middle_word + 1)) {}

    EdgeWord left;
    EdgeWord middle;
    EdgeWord right;
  };

  /// Returns a bit for each of the 3x3 tiles around that has a candidate beside a new edge.
  static __forceinline__ u32 flood(const Launch& launch, int tile) {
    const EdgeMap& map = launch.map;
    EdgeWord* word = launch.words + map.origin() + tile % map.tiles_across() +
                     (tile / map.tiles_across() * kWarpLanes + lane()) * map.pitch();
    const bool is_first = lane() == 0;
    const bool is_last = lane() == kWarpLanes - 1;
    const Three own(word);
    const Three outer(word + (is_first ? -map.pitch() : is_last ? map.pitch() : 0));
    if (!__any_sync(kAllLanes, own.middle.pending() != 0)) {
      return 0;
    }

    const u64 candidates = own.middle.candidates;
    const u64 from_outside = beside_edges(outer.left.edges, outer.middle.edges, outer.right.edges);
    u64 edges = own.middle.edges;
    u64 seeds = 0;
    do {
      const u64 beside = beside_edges(own.left.edges, edges, own.right.edges);
      seeds = candidates & ~edges &
              (beside | from_outside | __shfl_up_sync(kAllLanes, beside, 1) |
               __shfl_down_sync(kAllLanes, beside, 1));
      edges |=
          spread_up(seeds, candidates) | __brevll(spread_up(__brevll(seeds), __brevll(candidates)));
    } while (__any_sync(kAllLanes, seeds != 0));

    const u64 gained = edges & ~own.middle.edges;
    if (gained != 0) {
      atomicOr(&word->edges, gained);
    }
    const auto lanes_where = [](bool holds) { return __ballot_sync(kAllLanes, holds); };
    const auto side = [&](bool has_gained, bool is_pending, bool is_corner_pending) {
      const u32 rows = lanes_where(has_gained);
      const u32 corners = lanes_where(has_gained && is_corner_pending);
      return ends_of(corners) | (((rows | rows << 1 | rows >> 1) & lanes_where(is_pending)) != 0)
                                    << 3;
    };
    return side((gained & 1) != 0, own.left.pending() >> 63 != 0, outer.left.pending() >> 63 != 0) |
           ends_of(lanes_where((beside_edges(0, gained, 0) & outer.middle.pending()) != 0)) << 1 |
           side(gained >> 63 != 0, (own.right.pending() & 1) != 0, (outer.right.pending() & 1) != 0)
               << 2;
  }

  /// The first lane's bit for the upper row of tiles, and the last lane's for the lower.
  static __forceinline__ u32 ends_of(u32 lanes) { return (lanes & 1) | lanes >> 31 << 6; }
};

} // namespace rowflow::kernels
