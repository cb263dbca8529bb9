#pragma once

#include "shared/array_launches.cuh"

// Ways for a block to count in shared memory, from the fastest to the one with the most bins. Each
// starts from words that are zero. `add` takes a bin, or `launch.bins` for an id that has none.
// Every thread then calls `close`, and after a barrier `flush`.

namespace rowflow::kernels::arrays {

__forceinline__ void hand_in(const CountLaunch& launch, u32 bin, u32 count) {
  if (count == 0) {
    return;
  }
  if (bin < launch.bins) {
    atomicAdd(launch.counts + bin, count);
  } else {
    launch.outside[blockIdx.x] = count;
  }
}

/// A word for each bin, in copies side by side, so that with 32 no two lanes ever meet in a bank.
class WideCounters {
public:
  static __forceinline__ u32 words(const CountLaunch& launch) {
    return wide_counter_words(launch.bins, launch.copies);
  }

  __forceinline__ WideCounters(const CountLaunch& launch, u32* words)
      : launch_(launch), words_(words), own_(words + (threadIdx.x & (launch.copies - 1))) {}

  __forceinline__ void add(u32 bin) { atomicAdd(own_ + bin * launch_.copies, 1U); }
  __forceinline__ void close() {}

  __forceinline__ void flush() {
    const u32 copies = launch_.copies;
    for (u32 bin = threadIdx.x; bin <= launch_.bins; bin += kSweepThreads) {
      u32 count = 0;
#pragma unroll 8
      for (u32 copy = 0; copy < copies; ++copy) {
        count += words_[bin * copies + ((copy + bin) & (copies - 1))]; // Each in another bank.
      }
      hand_in(launch_, bin, count);
    }
  }

private:
  const CountLaunch& launch_;
  u32* words_;
  u32* own_;
};

/// Half a word for each bin. The thread that makes a half wrap tells the array of counts.
struct NarrowStore {
  static __forceinline__ u32 words(const CountLaunch& launch) {
    return narrow_counter_words(launch.bins);
  }

  /// `count` is less than 65536.
  static __forceinline__ void add(const CountLaunch& launch, u32* words, u32 bin, u32 count) {
    const u32 step = count << (bin % 2 * 16);
    const u32 before = atomicAdd(words + bin / 2, step);
    const bool carries = (before & 0xffff) + (step & 0xffff) > 0xffff;
    const bool wraps = before + step < before;
    if (carries || wraps) {
      // A carry out of the low half is one too many in the high half.
      hand_in(launch, bin & ~1U, carries ? 0x10000 : 0);
      if ((bin | 1) < launch.bins) {
        hand_in(launch, bin | 1, (wraps ? 0x10000 : 0) - (carries ? 1 : 0));
      }
    }
  }

  static __forceinline__ void flush(const CountLaunch& launch, const u32* words) {
    for (u32 bin = threadIdx.x; bin < launch.bins; bin += kSweepThreads) {
      hand_in(launch, bin, words[bin / 2] >> (bin % 2 * 16) & 0xffff);
    }
  }
};

/// Each slot belongs to the first bin that asks for it, and other bins go straight to the array of
/// counts. The popular ones come early, and it is their atomics that would queue up there.
struct CachedStore {
  static __forceinline__ u32 words(const CountLaunch&) { return kCachedCounterWords; }

  static __forceinline__ void add(const CountLaunch& launch, u32* words, u32 bin, u32 count) {
    constexpr u32 kGoldenRatio = 0x9e3779b1;
    u32* slot = words + (bin * kGoldenRatio >> (32 - kCacheBits));
    const u32 tag = bin + 1;
    const u32 owner = atomicCAS(slot, 0U, tag);
    if (owner == 0 || owner == tag) {
      atomicAdd(slot + kCacheSlots, count);
    } else {
      atomicAdd(launch.counts + bin, count);
    }
  }

  static __forceinline__ void flush(const CountLaunch& launch, const u32* words) {
    for (u32 slot = threadIdx.x; slot < kCacheSlots; slot += kSweepThreads) {
      hand_in(launch, words[slot] - 1, words[slot + kCacheSlots]);
    }
  }
};

/// A store has one copy of a counter, where the lanes of a flat input would take turns. So each
/// thread gathers its repeats first.
template <class Store> class GatheringCounters {
public:
  static __forceinline__ u32 words(const CountLaunch& launch) { return Store::words(launch); }

  __forceinline__ GatheringCounters(const CountLaunch& launch, u32* words)
      : launch_(launch), words_(words) {}

  __forceinline__ void add(u32 bin) {
    if (bin != bin_ || repeats_ == 0xffff) {
      close();
      bin_ = bin;
      repeats_ = 0;
    }
    ++repeats_;
  }

  __forceinline__ void close() {
    if (bin_ < launch_.bins) {
      Store::add(launch_, words_, bin_, repeats_);
    } else if (repeats_ != 0) {
      atomicAdd(outside(), repeats_);
    }
  }

  __forceinline__ void flush() {
    Store::flush(launch_, words_);
    if (threadIdx.x == 0) {
      hand_in(launch_, launch_.bins, *outside());
    }
  }

private:
  __forceinline__ u32* outside() const { return words_ + words(launch_) - 1; }

  const CountLaunch& launch_;
  u32* words_;
  u32 bin_ = ~0U;
  u32 repeats_ = 0;
};

using NarrowCounters = GatheringCounters<NarrowStore>;
using CachedCounters = GatheringCounters<CachedStore>;

} // namespace rowflow::kernels::arrays
