#pragma once

#include "graph/graph.hpp"

// What steps keep apart from frames and totals: counts, tables, maps of edges and averages. Each
// executor has one block of memory for all of it, which starts as zeros. Levels change no size.

namespace rowflow::detail {

/// Zeroing so much at the start of a step's part makes it forget earlier frames.
inline constexpr std::size_t kLearnedBytes = 32;

void share_out_workspace(Steps& steps);

std::size_t workspace_bytes(const Steps& steps);

/// Where the parts start that hold anything of earlier frames.
std::vector<std::size_t> learned_parts(const Steps& steps);

/// For a `CensusOperation` or a `ToneOperation`.
kernels::ToneSpace tone_space(const Step& step);

} // namespace rowflow::detail
