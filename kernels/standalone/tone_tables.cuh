#pragma once

#include "shared/tone_tables.cuh"
#include "walk/lanes.cuh"

// The kernel between a pass that counts and the one that looks up: a block for each tile.

namespace rowflow::kernels {

template <int kLevelCount> class BlockTeam {
public:
  static constexpr int kLevels = kLevelCount;
  static constexpr int kThreads = table_threads(kLevels);

  template <class Visit> __forceinline__ void each(const Visit& visit) const {
#pragma unroll 8
    for (u32 level = threadIdx.x; level < kLevels; level += kThreads) {
      visit(level);
    }
  }

  template <class CountOf, class Visit>
  __forceinline__ void scan(const CountOf& count_of, const Visit& visit) const {
    __shared__ Running of_warps[kWarpLanes];
    const int lane = threadIdx.x % kWarpLanes;
    const int warp = threadIdx.x / kWarpLanes;
    Running earlier{};
#pragma unroll 1
    for (u32 first = threadIdx.x * kTableRun; first < kLevels; first += kThreads * kTableRun) {
      u32 counts[kTableRun];
      Running own{};
#pragma unroll
      for (int i = 0; i < kTableRun; ++i) {
        counts[i] = count_of(first + i);
        own = add(own, {counts[i], u64{counts[i]} * (first + i)});
      }
      const Running through = through_lane(own);
      __syncthreads();
      if (lane == kWarpLanes - 1) {
        of_warps[warp] = through;
      }
      __syncthreads();
      const Running warps = through_lane(lane < kWarps ? of_warps[lane] : Running{});
      const Running before = from_lane(warps, warp - 1);
      Running running = add(add(earlier, warp > 0 ? before : Running{}),
                            {through.count - own.count, through.moment - own.moment});
#pragma unroll
      for (int i = 0; i < kTableRun; ++i) {
        running = add(running, {counts[i], u64{counts[i]} * (first + i)});
        visit(first + i, counts[i], running);
      }
      earlier = add(earlier, from_lane(warps, kWarpLanes - 1));
    }
  }

  __forceinline__ bool leads() const { return threadIdx.x == 0; }

  __forceinline__ u64 sum(u64 value) const {
    return pooled(value, [](u64 a, u64 b) { return a + b; });
  }

  template <class Value> __forceinline__ Value greatest(Value value) const {
    return pooled(value, [](Value a, Value b) { return a > b ? a : b; });
  }

private:
  static constexpr int kWarps = kThreads / kWarpLanes;

  static __forceinline__ Running add(Running a, Running b) {
    return {a.count + b.count, a.moment + b.moment};
  }

  static __forceinline__ Running from_lane(Running value, int lane) {
    return {__shfl_sync(kAllLanes, value.count, lane), __shfl_sync(kAllLanes, value.moment, lane)};
  }

  /// The sum over the warp's lanes up to this one.
  static __forceinline__ Running through_lane(Running value) {
    const int lane = threadIdx.x % kWarpLanes;
#pragma unroll
    for (int distance = 1; distance < kWarpLanes; distance *= 2) {
      const Running earlier = from_lane(value, lane - distance);
      value = lane >= distance ? add(value, earlier) : value;
    }
    return value;
  }

  /// Zero must change nothing in `join`.
  template <class Value, class Join> static __forceinline__ Value pooled(Value value, Join join) {
    __shared__ Value of_warps[kWarpLanes];
    const auto over_warp = [&](Value own) {
#pragma unroll
      for (int distance = 1; distance < kWarpLanes; distance *= 2) {
        own = join(own, __shfl_xor_sync(kAllLanes, own, distance));
      }
      return own;
    };
    const int lane = threadIdx.x % kWarpLanes;
    value = over_warp(value);
    __syncthreads();
    if (lane == 0) {
      of_warps[threadIdx.x / kWarpLanes] = value;
    }
    __syncthreads();
    return over_warp(lane < kWarps ? of_warps[lane] : Value{});
  }
};

template <class Sample, class Entry> struct MakeTables {
  using Launch = TableLaunch;
  using Team = BlockTeam<kWhite<Sample> + 1>;
  static constexpr int kThreads = Team::kThreads;
  static constexpr int kResidentBlocks = 1;

  static __forceinline__ void run(const Launch& launch) {
    const Team team;
    make_table<Entry>(team, launch, blockIdx.x);
  }
};

} // namespace rowflow::kernels
