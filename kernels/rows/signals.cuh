#pragma once

#include "shared/row_launch.cuh"
#include "walk/reduce.cuh"

// A block's side of the hand-off. It takes only loads and stores, which unlike read-modify-writes
// are atomic between any CPU and GPU.

namespace rowflow::kernels {

__forceinline__ u32 load_acquire(const u32* word) {
  u32 value = 0;
  asm volatile("ld.acquire.sys.global.u32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
  return value;
}

__forceinline__ void store_release(u32* word, u32 value) {
  asm volatile("st.release.sys.global.u32 [%0], %1;" : : "l"(word), "r"(value) : "memory");
}

/// It wraps. Unlike the clock's cycles, it keeps its pace when the GPU slows down.
__forceinline__ u32 nanoseconds() {
  u32 now = 0;
  asm volatile("mov.u32 %0, %%globaltimer_lo;" : "=r"(now));
  return now;
}

/// For one warp: where the input ends once it holds a batch, or the cursor if it is time to leave.
__forceinline__ u32 poll(const RowLaunch& row_launch, const Cursor& cursor, u32 arrival) {
  const int lane = threadIdx.x;
  const u32* word = lane == 0 ? &row_launch.input->visit : row_launch.input->rows + lane - 1;
  const u32 horizon = cursor.position + (1U << 30);
  const u32 idle_since = nanoseconds();
  if (__any_sync(kAllLanes, idle_since - arrival > kBusyNanoseconds)) {
    return cursor.position;
  }
  while (true) {
    const bool is_idle = nanoseconds() - idle_since > kIdleNanoseconds;
    const u32 value = lane <= row_launch.input_writers ? load_acquire(word) : horizon;
    const u32 available = horizon - warp_max(lane == 0 ? 0 : horizon - value);
    // Rows come before a dismissal, or a block that always starts late would never get any done.
    if (cursor.next_batch(row_launch.geometry, available, false, row_launch.most_rows).rows > 0 ||
        __any_sync(kAllLanes, lane == 0 && (is_idle || value != row_launch.order.visit))) {
      return available;
    }
  }
}

/// The same for the whole block, which may then read those rows.
__forceinline__ u32 await_rows(const RowLaunch& row_launch, const Cursor& cursor, u32 arrival) {
  __shared__ u32 available;
  if (threadIdx.x < kWarpLanes) {
    const u32 polled = poll(row_launch, cursor, arrival);
    if (threadIdx.x == 0) {
      available = polled;
    }
  }
  __syncthreads();
  return available;
}

/// Called by the whole block: whoever acquires `value` sees all that the block has written.
__forceinline__ void announce(u32* words, u32 value) {
  __syncthreads();
  if (threadIdx.x == 0) {
    store_release(words + blockIdx.x, value);
  }
}

} // namespace rowflow::kernels
