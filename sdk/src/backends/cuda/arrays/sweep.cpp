#include "backends/cuda/arrays/sweep.hpp"

#include "common/arithmetic.hpp"

#include <algorithm>

namespace rowflow::detail::cuda {
namespace {

using kernels::u32;
using kernels::arrays::kVectorBytes;

std::size_t bytes_to_boundary(const Array& array) {
  return (0 - reinterpret_cast<std::uintptr_t>(array.data)) % kVectorBytes;
}

} // namespace

kernels::arrays::Sweep plan_sweep(const Array& a, const Array& b, bool needs_columns) {
  const bool joins_rows = a.size() == 0 || (a.is_packed() && b.is_packed() && !needs_columns &&
                                            a.size() <= kMaxElements);
  const u32 rows = joins_rows ? 1 : a.height;
  const u32 width = joins_rows ? a.size() : a.width;
  const bool has_vectors = bytes_to_boundary(a) == bytes_to_boundary(b) &&
                           (rows == 1 || (a.pitch | b.pitch) % kVectorBytes == 0);
  const u32 head =
      has_vectors ? std::min<u32>(bytes_to_boundary(a) / a.element_bytes, width) : width;
  const u32 per_vector = kVectorBytes / a.element_bytes;
  return {{a.data, b.data},           {a.pitch, b.pitch}, rows, head, (width - head) / per_vector,
          (width - head) % per_vector};
}

unsigned sweep_blocks(const kernels::arrays::Sweep& sweep, const GpuInfo& gpu) {
  const std::uint64_t loads = std::uint64_t{sweep.rows} * (sweep.head + sweep.vectors + sweep.tail);
  return std::clamp<std::uint64_t>(divide_up<std::uint64_t>(loads, kernels::arrays::kSweepThreads),
                                   1, gpu.multiprocessors);
}

} // namespace rowflow::detail::cuda
