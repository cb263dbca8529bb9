#pragma once

#include "walk/pipeline.cuh"

// Statistics gathered on the way. Halos compute a pixel more than once, so a statistic counts only
// those that its warp owns.

namespace rowflow::kernels {

/// `start` plus each half of `pair` times a byte of `factors`. NVRTC 11 cannot link `__dp2a_lo`.
__forceinline__ u32 add_pair_products(u32 pair, u32 factors, u32 start) {
  asm("dp2a.lo.u32.u32 %0, %1, %2, %0;" : "+r"(start) : "r"(pair), "r"(factors));
  return start;
}

/// Counts each sample in the bin that `Bins::find` gives. A block keeps `kCopies` of each counter
/// in shared memory, side by side, so that with 32 no two lanes ever meet in a bank. With 0 copies
/// the bins are too many for that, and lanes count straight into the frame's totals.
template <class Bins, int kCopies> struct Count {
  template <class Shape, class Input> class On : public Traversal<Input> {
  public:
    static constexpr bool kCounts = true;
    static constexpr bool kCanPublish = kCopies > 0;

    __forceinline__ On(const Place& place, const StageArguments& arguments)
        : Traversal<Input>(place, arguments) {
      const Bounds& region = arguments.region;
      const Bounds& owned = place.owned;
      pixels_ = pixels_between<Input::kPixels>(place.x, max(region.left, owned.left),
                                               min(region.right, owned.right));
      top_ = max(region.top, owned.top);
      rows_ = pixels_ != 0 ? max(min(region.bottom, owned.bottom) - top_, 0) : 0;
      if constexpr (kCopies > 0) {
        own_counters_ = __cvta_generic_to_shared(counters() + place.lane % kCopies);
      }
    }

    __forceinline__ Input result(const Input& row, int y) const {
      if (static_cast<u32>(y - top_) < rows_) {
#pragma unroll
        for (int channel = 0; channel < Input::kChannels; ++channel) {
#pragma unroll
          for (int i = 0; i < Input::kCells; ++i) {
            const auto cell = row.cells[channel][i];
            if constexpr (Bins::kOnePerByte && kCopies > 0) {
              // A dot product picks a pixel out of its pair and makes its address, all in one.
              const u32 first = own_counters_ + channel * Bins::kCount * kBinBytes;
              if (owns(i)) {
                increment(add_pair_products(cell.bits, kBinBytes, first));
              }
              if (owns(i + Input::kCells)) {
                increment(add_pair_products(cell.bits, kBinBytes << 8, first));
              }
            } else if constexpr (kPaired<typename Input::Cell>) {
              count(channel, i, cell.bits & 0xffff);
              count(channel, i + Input::kCells, cell.bits >> 16);
            } else {
              count(channel, i, cell);
            }
          }
        }
      }
      return row;
    }

    __forceinline__ void finish() const {
      if constexpr (kCopies > 0) {
        for (u32 bin = threadIdx.x; bin < Input::kChannels * Bins::kCount; bin += blockDim.x) {
          add_to_total(this->arguments.first_total + bin, sum_of_copies(bin));
        }
      }
    }

  private:
    static constexpr u32 kBinBytes = kCopies * sizeof(u32);

    static __forceinline__ void increment(u32 address) {
      atomicAdd(static_cast<u32*>(__cvta_shared_to_generic(address)), 1U);
    }

    /// Neighbouring threads start at different copies, so that they meet in no bank.
    __forceinline__ u32 sum_of_copies(u32 bin) const {
      using Part = Words<(kCopies < 4 ? kCopies : 4)>;
      constexpr u32 kParts = kBinBytes / Part::kBytes;
      u32 sum = 0;
#pragma unroll
      for (u32 i = 0; i < kParts; ++i) {
        Part part;
        part.load(counters() + bin * kCopies + (i + bin) % kParts * Part::kBytes / 4);
#pragma unroll
        for (const u32 count : part.at) {
          sum += count;
        }
      }
      return sum;
    }

    __forceinline__ bool owns(int pixel) const {
      return Shape::kAligned || (pixels_ >> pixel & 1) != 0;
    }

    /// A count needs 31 bits, so the upper half of its total can count the blocks that have added
    /// theirs. The last then knows it, and the total, from one trip to memory.
    __forceinline__ void add_to_total(int index, u32 count) const {
      const Place& place = this->place;
      if (place.published == nullptr) {
        if (count != 0) {
          atomicAdd(place.totals + index, u64{count});
        }
        return;
      }
      const u64 before = atomicAdd(place.totals + index, u64{1} << 32 | count);
      if (before >> 32 == place.blocks - 1) {
        place.published[index] = static_cast<u32>(before) + count;
        place.totals[index] = 0;
      }
    }

    __forceinline__ u32* counters() const {
      return reinterpret_cast<u32*>(this->place.counters + this->arguments.shared_offset);
    }

    template <class Value> __forceinline__ void count(int channel, int pixel, Value value) const {
      u32 bin = 0;
      if (owns(pixel) && Bins::find(value, this->arguments.parameters, bin)) {
        bin += channel * Bins::kCount;
        if constexpr (kCopies > 0) {
          increment(own_counters_ + bin * kBinBytes);
        } else {
          atomicAdd(this->place.totals + this->arguments.first_total + bin, u64{1});
        }
      }
    }

    u32 own_counters_ = 0; ///< An address in shared memory.
    u32 pixels_;
    int top_;
    u32 rows_;
  };
};

__forceinline__ void clear_counters(u8* counters, int bytes) {
  for (int i = threadIdx.x; i * 16 < bytes; i += blockDim.x) {
    reinterpret_cast<uint4*>(counters)[i] = {};
  }
  __syncthreads();
}

/// The last of `blocks` to get here hands the totals over and leaves them zero for the next frame,
/// so that a frame needs no second launch and no copy.
__forceinline__ void publish(const Totals& totals, u32 blocks) {
  if (totals.published == nullptr) {
    return;
  }
  __syncthreads();
  bool last = false;
  if (threadIdx.x == 0) {
    // One trip to memory, where a fence on each side of a plain atomic would make three.
    u32 before;
    asm volatile("atom.acq_rel.gpu.inc.u32 %0, [%1], %2;"
                 : "=r"(before)
                 : "l"(totals.finished_blocks), "r"(blocks - 1)
                 : "memory");
    last = before == blocks - 1;
  }
  if (__syncthreads_or(last)) {
#pragma unroll 4
    for (int i = threadIdx.x; i < totals.count; i += blockDim.x) {
      totals.published[i] = atomicExch(totals.running + i, u64{0});
    }
  }
}

} // namespace rowflow::kernels
