#pragma once

#include "run/further_images.hpp"

#include <rowflow/rowflow.hpp>

namespace rowflow::cli {

/// Gives the next frame to a filter of the reference back end, and throws unless that gives
/// `output`, `statistics` and the further `outputs`.
void verify(Filter& reference, const ConstImageView& input, const ConstImageView& output,
            const Statistics& statistics, const NamedImages& inputs = {},
            const NamedImages& outputs = {});

} // namespace rowflow::cli
