#pragma once

#include "graph/kinds.hpp"

namespace rowflow::detail {

bool is_limited(const ImageInfo& info);

/// The operation between two formats of one size, by each side's matrix and range.
Operation conversion(const ImageInfo& input, const ImageInfo& output);

} // namespace rowflow::detail
