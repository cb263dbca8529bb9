#pragma once

#include "graph/sample_function.hpp"
#include "graph/weights.hpp"

namespace rowflow::detail {

/// The operation for any mask, in the narrowest lanes that hold every partial sum exactly.
SampleOperation convolution(const Mask& mask, const ImageInfo& input, Border border,
                            Finish finish = {});

} // namespace rowflow::detail
