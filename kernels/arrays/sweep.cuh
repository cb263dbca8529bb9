#pragma once

#include "shared/array_launches.cuh"
#include "walk/lanes.cuh"

// Hands every element of a sweep to exactly one thread. Which thread, and in what order, follows
// from the sweep and the grid alone, so float sums repeat.

namespace rowflow::kernels::arrays {

/// Neighbouring elements of a row: a vector's worth, or one and then zeros.
template <class Element, int kLength> struct Run {
  static constexpr int kCount = kLength;
  static constexpr int kElementBytes = sizeof(Element);

  static __forceinline__ Run load(const u8* from) {
    if constexpr (kLength > 1) {
      const uint4 bits = __ldg(reinterpret_cast<const uint4*>(from));
      return {{bits.x, bits.y, bits.z, bits.w}};
    } else if constexpr (kElementBytes == 8) {
      const uint2 bits = __ldg(reinterpret_cast<const uint2*>(from));
      return {{bits.x, bits.y}};
    } else {
      return {{__ldg(reinterpret_cast<const Either<kElementBytes == 4, u32, Element>*>(from))}};
    }
  }

  __forceinline__ auto operator[](int i) const {
    if constexpr (kElementBytes == 1) {
      return __byte_perm(words[i / 4], 0, 0x4440 + i % 4);
    } else if constexpr (kElementBytes == 2) {
      return i % 2 == 0 ? words[i / 2] & 0xffff : words[i / 2] >> 16;
    } else if constexpr (kElementBytes == 4) {
      return from_bits<Element>(words[i]);
    } else {
      return __hiloint2double(words[2 * i + 1], words[2 * i]);
    }
  }

  u32 words[4];
};

__forceinline__ u32 grid_threads() { return gridDim.x * kSweepThreads; }

/// Steps through rows of `row_length` places, a grid's worth of threads at a time.
class RowsCursor {
public:
  __forceinline__ RowsCursor(u32 first, u32 row_length, u32 rows)
      : row(first / row_length), place(first % row_length), row_length_(row_length), rows_(rows),
        row_step_(grid_threads() / row_length), place_step_(grid_threads() % row_length) {}

  __forceinline__ bool inside() const { return row < rows_; }

  __forceinline__ void advance() {
    row += row_step_;
    place += place_step_;
    if (place >= row_length_) {
      place -= row_length_;
      ++row;
    }
  }

  u32 row;
  u32 place;

private:
  u32 row_length_;
  u32 rows_;
  u32 row_step_;
  u32 place_step_;
};

/// The same for one row. Its first load starts far sooner, which a small array notices.
struct LineCursor {
  __forceinline__ bool inside() const { return place < length; }
  __forceinline__ void advance() { place += grid_threads(); }

  static constexpr u32 row = 0;
  u32 place;
  u32 length;
};

/// Calls `visit(runs, column)` with a run of each array, after starting `kLoads` loads.
template <class Item, int kArrays, int kLoads, class Cursor, class Visit>
__forceinline__ void sweep_runs(const Sweep& sweep, Cursor cursor, Visit& visit) {
  constexpr int kAhead = kLoads / kArrays;
  constexpr bool kVectors = Item::kCount > 1;
  const u32 skipped = sweep.vectors * (kVectorBytes / Item::kElementBytes);
#pragma unroll 1
  while (cursor.inside()) {
    Item runs[kAhead][kArrays] = {};
    u32 columns[kAhead];
    bool inside[kAhead];
#pragma unroll
    for (int i = 0; i < kAhead; ++i) {
      const u32 place = cursor.place;
      inside[i] = cursor.inside();
      columns[i] =
          kVectors ? sweep.head + place * Item::kCount : place + (place < sweep.head ? 0 : skipped);
#pragma unroll
      for (int array = 0; array < kArrays; ++array) {
        const u8* from = sweep.data[array] + cursor.row * sweep.pitch[array] +
                         u64{columns[i]} * Item::kElementBytes;
        if (inside[i]) {
          runs[i][array] = Item::load(from);
        }
      }
      cursor.advance();
    }
#pragma unroll
    for (int i = 0; i < kAhead; ++i) {
      if (inside[i]) {
        visit(runs[i], columns[i]);
      }
    }
  }
}

template <class Element, int kArrays, class Visit>
__forceinline__ void sweep_over(const Sweep& sweep, Visit visit) {
  // A block then has 64 KiB in flight, twice what it takes to cover the latency of memory.
  constexpr int kLoads = 4;
  using Vector = Run<Element, kVectorBytes / sizeof(Element)>;
  const u32 thread = blockIdx.x * kSweepThreads + threadIdx.x;
  if (sweep.rows == 1) {
    sweep_runs<Vector, kArrays, kLoads>(sweep, LineCursor{thread, sweep.vectors}, visit);
  } else if (sweep.vectors != 0) {
    sweep_runs<Vector, kArrays, kLoads>(sweep, RowsCursor(thread, sweep.vectors, sweep.rows),
                                        visit);
  }
  // The last blocks had the fewest vectors.
  const u32 first = (gridDim.x - 1 - blockIdx.x) * kSweepThreads + threadIdx.x;
  const u32 loose = sweep.head + sweep.tail;
  if (first < u64{loose} * sweep.rows) {
    sweep_runs<Run<Element, 1>, kArrays, 2 * kLoads>(sweep, RowsCursor(first, loose, sweep.rows),
                                                     visit);
  }
}

/// Combines a value from each thread of the block, in a fixed order, for thread 0. The second
/// argument of `combine` exchanges a part of the value for another thread's.
template <class Value, class Combine>
__forceinline__ Value across_block(Value value, Value (&of_warps)[kWarpLanes], Combine combine) {
  static_assert(kSweepThreads == kWarpLanes * kWarpLanes);
  const auto across_warp = [&] {
#pragma unroll
    for (int distance = kWarpLanes / 2; distance > 0; distance /= 2) {
      value = combine(value, [&](auto part) { return __shfl_xor_sync(kAllLanes, part, distance); });
    }
  };
  across_warp();
  if (threadIdx.x % kWarpLanes == 0) {
    of_warps[threadIdx.x / kWarpLanes] = value;
  }
  __syncthreads();
  if (threadIdx.x < kWarpLanes) {
    value = of_warps[threadIdx.x];
    across_warp();
  }
  return value;
}

} // namespace rowflow::kernels::arrays
