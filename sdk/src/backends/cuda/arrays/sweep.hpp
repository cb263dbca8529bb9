#pragma once

#include "arrays/array.hpp"
#include "backends/cuda/driver/context.hpp"
#include "shared/array_launches.cuh"

namespace rowflow::detail::cuda {

/// How a kernel walks two arrays of one shape, or one that is given twice. Rows with no padding
/// become one, unless the kernel must know an element's column.
kernels::arrays::Sweep plan_sweep(const Array& a, const Array& b, bool needs_columns = false);

/// From 1 to the number of multiprocessors.
unsigned sweep_blocks(const kernels::arrays::Sweep& sweep, const GpuInfo& gpu);

} // namespace rowflow::detail::cuda
