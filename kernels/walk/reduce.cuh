#pragma once

#include "shared/totals.cuh"
#include "walk/row.cuh"

// From lanes to a frame's totals. Floats are added in a fixed order as far as a warp or a block,
// and exactly from there on, so a result does not depend on which block finishes first.

namespace rowflow::kernels {

/// What samples of a cell's type are summed in.
template <class Cell> using SumOf = Either<kSame<Cell, float>, double, u64>;

template <class Value, class Combine>
__forceinline__ Value across_warp(Value value, Combine combine) {
#pragma unroll
  for (int distance = kWarpLanes / 2; distance > 0; distance /= 2) {
    value = combine(value, __shfl_xor_sync(kAllLanes, value, distance));
  }
  return value;
}

template <class Value> __forceinline__ Value warp_sum(Value value) {
  return across_warp(value, [](Value a, Value b) { return a + b; });
}

template <class Value> __forceinline__ Value warp_max(Value value) {
  return across_warp(value, [](Value a, Value b) { return max(a, b); });
}

#if __CUDA_ARCH__ >= 800
__forceinline__ u32 warp_max(u32 value) { return __reduce_max_sync(kAllLanes, value); }
__forceinline__ u32 warp_sum(u32 value) { return __reduce_add_sync(kAllLanes, value); }

/// In three pieces, which cannot overflow.
__forceinline__ u64 warp_sum(u64 value) {
  constexpr int kBits = 22;
  u64 sum = 0;
#pragma unroll
  for (int shift = 0; shift < 64; shift += kBits) {
    sum += u64{warp_sum(static_cast<u32>(value >> shift) % (1U << kBits))} << shift;
  }
  return sum;
}
#endif

/// `start` plus the dot product of the bytes of `a` and `b`. NVRTC 11 cannot link `__dp4a`.
__forceinline__ u32 add_byte_products(u32 a, u32 b, u32 start) {
  asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(start) : "r"(a), "r"(b));
  return start;
}

/// `start` plus the pixels of a cell.
template <class Sum, class Cell> __forceinline__ Sum add_pixels(Sum start, Cell cell) {
  if constexpr (kPaired<Cell>) {
    return add_byte_products(cell.bits, in_both(1), start);
  } else {
    return start + cell;
  }
}

template <class Wide> __forceinline__ void add_exactly(u64* words, double term) {
  Wide::split(
      __double_as_longlong(term), [&](int word, u64 amount) { atomicAdd(words + word, amount); },
      [&](int word, u64 flags) { atomicOr(words + word, flags); });
}

/// Pools the summaries of a block's lanes, and adds them to the frame's. Blocks all meet in the
/// same few words, so each sends its words together and only once.
template <class Sum, int kChannels, int kMaxima, int kSums> class Summaries {
  static constexpr int kValues = kMaxima + kSums;
  static constexpr int kSumWords = kSame<Sum, double> ? SummarySum::kWords : 1;
  static_assert(kValues * kMostBlockWarps * sizeof(u64) <= kSummaryBytes);

public:
  __forceinline__ Summaries(const Place& place, const StageArguments& arguments)
      : pool_(reinterpret_cast<u64*>(place.counters + arguments.shared_offset)),
        totals_(place.totals + arguments.first_total), lane_(place.lane) {}

  __forceinline__ void offer_maximum(int channel, int index, u32 value) const {
    put(channel * kValues + index, u64{warp_max(value)});
  }

  __forceinline__ void offer_sum(int channel, int index, Sum value) const {
    put(channel * kValues + kMaxima + index, warp_sum(value));
  }

  /// Called by the whole block, once all is offered.
  __forceinline__ void send() const {
    __syncthreads();
    if (threadIdx.x >= kChannels * kValues) {
      return;
    }
    const int index = threadIdx.x % kValues;
    u64* channel = totals_ + threadIdx.x / kValues * (kMaxima + kSums * kSumWords);
    u32 greatest = 0;
    Sum sum = 0;
#pragma unroll 4
    for (u32 warp = 0; warp < blockDim.x / kWarpLanes; ++warp) {
      const u64 bits = slot(threadIdx.x, warp);
      greatest = max(greatest, static_cast<u32>(bits));
      if constexpr (kSame<Sum, double>) {
        sum += __longlong_as_double(bits);
      } else {
        sum += bits;
      }
    }
    if (index < kMaxima) {
      atomicMax(channel + index, u64{greatest});
    } else if constexpr (kSame<Sum, double>) {
      add_exactly<SummarySum>(channel + kMaxima + (index - kMaxima) * kSumWords, sum);
    } else {
      atomicAdd(channel + index, sum);
    }
  }

private:
  __forceinline__ u64& slot(int value, int warp) const {
    return pool_[warp * kChannels * kValues + value];
  }

  __forceinline__ void put(int value, u64 bits) const {
    if (lane_ == 0) {
      slot(value, threadIdx.x / kWarpLanes) = bits;
    }
  }

  __forceinline__ void put(int value, double sum) const {
    put(value, static_cast<u64>(__double_as_longlong(sum)));
  }

  u64* pool_;
  u64* totals_;
  int lane_;
};

} // namespace rowflow::kernels
