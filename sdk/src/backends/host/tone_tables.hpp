#pragma once

#include "graph/graph.hpp"

namespace rowflow::detail {

/// From the counts of a `CensusOperation`'s step, which it clears.
void make_tone_tables(const Step& step, std::uint8_t* workspace);

} // namespace rowflow::detail
