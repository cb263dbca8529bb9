#pragma once

#include "walk/bypass.cuh"
#include "walk/counters.cuh"
#include "walk/pipeline.cuh"

// One warp's walk down its strip, from the source through the stages to the sink. It keeps nothing
// between launches, so a launch can cover any range of rows.

namespace rowflow::kernels {

template <class Shape, class SourceKind, class SinkKind, class... Stages> class Walk {
  using Source = typename SourceKind::template On<Shape>;
  using Sink = typename SinkKind::template On<Shape>;
  using Chain = Pipeline<Shape, typename Source::Output, Stages...>;
  using Fetched = typename Source::Fetched;

  static constexpr int kDepth = Source::kLoadsAhead ? Shape::kDepth : 1;
  /// Rows that go in before the first comes out.
  static constexpr int kWarmUp = 2 * Chain::kReachY;
  /// A short warm-up is code of its own, which leaves the loop with no test of what has begun.
  static constexpr int kUnrolledRows = kWarmUp <= 4 ? kWarmUp : 0;

public:
  static constexpr bool kCounts = Chain::kCounts;
  static constexpr bool kAligned = Shape::kAligned;
  static constexpr bool kStreamed = Shape::kStreamed;

  /// Called by every thread of the plane's blocks, of which there are `blocks`.
  static __forceinline__ void run(const Launch& launch, const PlaneArguments& plane, u32 block,
                                  int blocks, const StageArguments* arguments) {
    const Place place = locate(launch, plane, block, blocks);
    // Not a member, since a walk that pointed into itself would go to local memory.
    const Place of_pairs = halved(place);
    Walk walk(plane, place, of_pairs, arguments);
    if constexpr (Chain::kCounts) {
      clear_counters(place.counters, launch.counter_bytes);
    }
    if (place.owned.top < place.owned.bottom) {
      walk.descend();
    }
    if constexpr (Chain::kCounts) {
      __syncthreads();
      walk.chain_.finish();
      if constexpr (!Chain::kStagesPublish) {
        publish(launch.totals, blocks);
      }
    }
  }

private:
  static __forceinline__ Place locate(const Launch& launch, const PlaneArguments& plane, u32 block,
                                      int blocks) {
    extern __shared__ uint4 shared_vectors[];
    u8* shared = reinterpret_cast<u8*>(shared_vectors);
    // The shuffle tells the compiler that all lanes agree, so their branches need no convergence.
    const u32 warp = __shfl_sync(kAllLanes, threadIdx.x / kWarpLanes, 0);
    const u32 unit = (block - plane.first_block) * (blockDim.x / kWarpLanes) + warp;
    const int strip = unit * plane.spans_reciprocal >> kReciprocalBits;
    const int span_pixels = plane.span_lanes * Shape::kPixels;

    Place place;
    place.owned.left = (unit - strip * plane.spans) * span_pixels;
    place.owned.right = min(place.owned.left + span_pixels, plane.width);
    place.owned.top = plane.top + strip * plane.strip_rows;
    place.owned.bottom = min(place.owned.top + plane.strip_rows, plane.bottom);
    place.lane = threadIdx.x % kWarpLanes;
    place.warp_x = place.owned.left - halo_lanes(Chain::kReachX, Shape::kPixels) * Shape::kPixels;
    place.x = place.warp_x + place.lane * Shape::kPixels;
    place.counters = shared;
    place.shared = shared + launch.counter_bytes + warp * launch.warp_bytes;
    place.chroma = launch.planes + 1;
    place.totals = launch.totals.running;
    place.alarm = launch.alarm;
    place.loads = reinterpret_cast<const PlaneArguments*>(&launch + 1);
    place.published = Chain::kStagesPublish ? launch.totals.published : nullptr;
    place.blocks = blocks;
    return place;
  }

  static __forceinline__ Bounds needed(const Bounds& owned) {
    return {owned.left - Chain::kReachX, owned.top - Chain::kReachY, owned.right + Chain::kReachX,
            owned.bottom + Chain::kReachY};
  }

  __forceinline__ Walk(const PlaneArguments& plane, const Place& place, const Place& of_pairs,
                       const StageArguments* arguments)
      : rows_(needed(place.owned)), y_(rows_.top), source_(plane, place, place.x, rows_),
        chain_(place, arguments), sink_(plane, place), bypassed_(of_pairs, arguments) {
    if constexpr (Source::kLoadsAhead) {
#pragma unroll
      for (Fetched& fetched : in_flight_) {
        source_.fetch(fetched);
      }
    }
  }

  __forceinline__ void descend() {
#pragma unroll
    for (int age = 0; age < kUnrolledRows; ++age) {
      step(in_flight_[age % kDepth], age);
    }
    // Spelled out: the compiler rolls an inner loop back up, which puts the rows in local memory,
    // and it merges the exits of one condition, which costs a move for every register.
    static_assert(kDepth <= 5);
#pragma unroll 1
    while (true) {
      if (step_is_last<0>()) {
        return;
      }
      if (kDepth > 1 && step_is_last<1>()) {
        return;
      }
      if (kDepth > 2 && step_is_last<2>()) {
        return;
      }
      if (kDepth > 3 && step_is_last<3>()) {
        return;
      }
      if (kDepth > 4 && step_is_last<4>()) {
        return;
      }
    }
  }

  template <int kIndex> __forceinline__ bool step_is_last() {
    step(in_flight_[(kUnrolledRows + kIndex) % kDepth],
         kUnrolledRows == kWarmUp ? kWarmUp : y_ - rows_.top);
    return y_ == rows_.bottom;
  }

  __forceinline__ void step(Fetched& fetched, int age) {
    typename Source::Bypassed entering;
    if constexpr (!Source::kLoadsAhead) {
      source_.fetch(fetched);
    }
    const auto input = Source::unpack(fetched, entering);
    if constexpr (Source::kLoadsAhead) {
      source_.fetch(fetched);
    }
    const auto arriving = bypassed_.exchange(entering, y_, age);
    typename Chain::Output output;
    if (chain_.push(input, y_++, age, output)) {
      sink_.put(output, arriving);
    }
  }

  Bounds rows_;
  int y_;
  Source source_;
  Chain chain_;
  Sink sink_;
  Fetched in_flight_[kDepth];
  Bypass<SinkKind, Shape, typename Source::Bypassed, Chain::kReachY> bypassed_;
};

} // namespace rowflow::kernels
