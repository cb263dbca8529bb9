#pragma once

#include "backends/buffers.hpp"

namespace rowflow::detail {

/// Runs a node of `ToneTables`.
void make_tone_tables(const Node& node, const Buffers& buffers);

} // namespace rowflow::detail
