#include "backends/cuda/arrays/bin_counter.hpp"

#include "backends/cuda/arrays/inventory.hpp"
#include "backends/cuda/arrays/sweep.hpp"
#include "backends/cuda/driver/memory.hpp"
#include "common/arithmetic.hpp"

#include <algorithm>

namespace rowflow::detail::cuda {
namespace {

namespace arrays = kernels::arrays;
using kernels::u32;

/// Room for 65,536 narrow counters. More would come out of the L1 cache, which loads in flight
/// need.
constexpr int kMostCounterBytes = 130 << 10;
/// Every block clears and adds up its copies, so they stop where that starts to show.
constexpr u32 kMostCopiedCounters = 8192;

/// In the order of `kCountKernels`.
enum Counters { kWide, kNarrow, kCached };

struct Counting {
  Counters counters;
  u32 words;
  u32 copies = 1;
};

Counting choose_counting(u32 bins, u32 most_words) {
  u32 copies = kernels::kWarpLanes;
  while (copies > 1 && bins * copies > kMostCopiedCounters) {
    copies /= 2;
  }
  if (const u32 words = arrays::wide_counter_words(bins, copies); words <= most_words) {
    return {kWide, words, copies};
  }
  if (const u32 words = arrays::narrow_counter_words(bins); words <= most_words) {
    return {kNarrow, words};
  }
  return {kCached, arrays::kCachedCounterWords};
}

} // namespace

std::uint32_t* BinCounter::scratch(std::size_t bins) {
  if (scratch_bins_ < bins) {
    scratch_ = allocate(context_, bins * sizeof(u32), Memory::device);
    scratch_bins_ = bins;
    scratch_is_zero_ = false;
  }
  if (!scratch_is_zero_) {
    context_.driver.fill(device_address(scratch_.bytes.get()), 0, scratch_bins_ * sizeof(u32),
                         stream_);
  }
  return reinterpret_cast<u32*>(scratch_.bytes.get());
}

void BinCounter::queue(const arrays::Sweep& sweep, std::size_t element_bytes, const Array& counts,
                       std::uint32_t* outside) {
  const u32 bins = counts.size();
  const u32 columns = counts.width;
  const int most_bytes = std::min(context_.gpu().most_shared_bytes, kMostCounterBytes);
  const Counting counting = choose_counting(bins, most_bytes / sizeof(u32));
  const ArrayKernel& count =
      kernels_.get("count", kCountKernels[element_bytes / 2][counting.counters],
                   arrays::kSweepThreads, most_bytes);
  const auto count_into = [&](u32* counters) {
    count.queue(arrays::CountLaunch{sweep, counters, outside, bins, columns, bins / columns,
                                    counting.copies},
                sweep_blocks(sweep, context_.gpu()), stream_,
                round_up<u32>(counting.words * sizeof(u32), arrays::kVectorBytes));
  };
  const u32 bin_blocks = divide_up<u32>(bins, arrays::kBinThreads);
  const bool is_wide = counts.element_bytes == sizeof(u32);

  if (is_wide && counts.memory == Memory::device && counts.is_packed()) {
    kernels_.get("bins", kClearKernel, arrays::kBinThreads)
        .queue(arrays::BinsLaunch{counts.row<u32>(0), nullptr, 0, 0, bins}, bin_blocks, stream_);
    count_into(counts.row<u32>(0));
    return;
  }
  const ArrayKernel& deliver =
      kernels_.get("bins", kDeliverKernels[is_wide ? 1 : 0], arrays::kBinThreads);
  u32* counters = scratch(bins);
  scratch_is_zero_ = false; // It stays so if a launch fails.
  count_into(counters);
  deliver.queue(arrays::BinsLaunch{counters, counts.data, counts.pitch, columns, bins}, bin_blocks,
                stream_);
  scratch_is_zero_ = true;
}

} // namespace rowflow::detail::cuda
