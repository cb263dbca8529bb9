#pragma once

#include "graph/node.hpp"

namespace rowflow::detail::cpu::program {

/// Whether the terms of an `Expression` for R, run along the samples as they are stored, give G and
/// B too, and sooner. Its gray inputs must then have each sample repeated for every channel.
bool runs_interleaved(const Node& node);

} // namespace rowflow::detail::cpu::program
