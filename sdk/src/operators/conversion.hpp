#pragma once

#include "graph/kinds.hpp"

namespace rowflow::detail {

bool is_limited(const ImageInfo& info);

/// The node that converts between two formats of one size, by each side's matrix and range.
NodeKind conversion(const ImageInfo& input, const ImageInfo& output);

} // namespace rowflow::detail
