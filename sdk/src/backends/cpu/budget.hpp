#pragma once

#include "schedule/partition.hpp"

namespace rowflow::detail::cpu {

/// Rows stay in the cache however many nodes they go through, so nearly everything fuses.
const Budget& budget();

} // namespace rowflow::detail::cpu
