#pragma once

#include "shared/tone_tables.cuh"

// What the host needs to launch the kernels that count and that make tables. The host includes this
// file too.

namespace rowflow::kernels {

/// A block keeps some pages of counts in shared memory, and a word with each.
constexpr int kPageCounts = 256;
constexpr int kPageBytes = (kPageCounts + 1) * sizeof(u32);

/// The levels that a thread takes at a time.
constexpr int kTableRun = 4;

constexpr int table_threads(int levels) { return levels > 256 ? 1024 : levels / kTableRun; }

} // namespace rowflow::kernels
