#pragma once

#include "backends/cpu/simd/kernels.hpp"
#include "graph/regions.hpp"

#include <functional>

namespace rowflow::detail::cpu {

/// What is left to do once all threads have finished a trip. `output` is that trip's.
using Sequel = std::function<void(const std::optional<ImageView>& output,
                                  const std::optional<FrameRegions>& regions)>;

/// For a trip that ends with `steps[index]`. Null if nothing is left. It refers to `steps`.
Sequel sequel_of(const Kernels& kernels, const Steps& steps, std::size_t index, u8* workspace);

} // namespace rowflow::detail::cpu
