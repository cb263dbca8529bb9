#pragma once

#include "graph/sample_function.hpp"
#include "graph/weights.hpp"

namespace rowflow::detail {

/// The node for any mask.
SampleFunction convolution(const Mask& mask, const ImageInfo& input, Border border,
                           Finish finish = {});

} // namespace rowflow::detail
