// The limits for a filter: kernels that move its bytes, 16 at a time, and compute nothing.

using Index = unsigned long long;

// A load whose value can never matter would be removed, so those past the last write feed this.
__device__ Index witness;

template <int kVectors>
__device__ void move(const uint4* __restrict__ from, Index reads, uint4* __restrict__ to,
                     Index writes, const uint4* __restrict__ second = nullptr,
                     Index second_reads = 0) {
  const Index first = Index{blockIdx.x} * (kLimitThreads * kVectors) + threadIdx.x;
  uint4 held[kVectors] = {};
#pragma unroll
  for (int k = 0; k < kVectors; ++k) {
    const Index i = first + k * kLimitThreads;
    if (i < reads) {
      held[k] = from[i];
    }
  }
#pragma unroll
  for (int k = 0; k < kVectors; ++k) {
    const Index i = first + k * kLimitThreads;
    if (i < second_reads) {
      const uint4 other = second[i];
      held[k] = {held[k].x ^ other.x, held[k].y ^ other.y, held[k].z ^ other.z,
                 held[k].w ^ other.w};
    }
  }
#pragma unroll
  for (int k = 0; k < kVectors; ++k) {
    const Index i = first + k * kLimitThreads;
    if (i < writes) {
      to[i] = held[k];
    } else if (held[k].x + held[k].y + held[k].z + held[k].w == 0x9e3779b1U) {
      witness = i;
    }
  }
}

extern "C" __global__ void __launch_bounds__(kLimitThreads)
    copy_limit(const uint4* __restrict__ from, Index reads, uint4* __restrict__ to, Index writes) {
  move<kCopyVectors>(from, reads, to, writes);
}

extern "C" __global__ void __launch_bounds__(kLimitThreads)
    join_limit(const uint4* __restrict__ from, Index reads, const uint4* __restrict__ second,
               Index second_reads, uint4* __restrict__ to, Index writes) {
  move<kCopyVectors>(from, reads, to, writes, second, second_reads);
}

// With no stores to wait behind, more loads must be in flight to keep the memory busy.
extern "C" __global__ void __launch_bounds__(kLimitThreads)
    read_limit(const uint4* __restrict__ from, Index reads) {
  move<kReadVectors>(from, reads, nullptr, 0);
}
