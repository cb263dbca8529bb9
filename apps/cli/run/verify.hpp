#pragma once

#include <rowflow/rowflow.hpp>

namespace rowflow::cli {

/// Gives the next frame to a filter of the reference back end, and throws unless that gives
/// `output` and `statistics`.
void verify(Filter& reference, const ConstImageView& input, const ConstImageView& output,
            const Statistics& statistics);

} // namespace rowflow::cli
