#pragma once

#include "image/layout.hpp"
#include "shared/tone_tables.cuh"

// Operations that depend on the whole frame, or on earlier ones. What they learn lies in their
// step's workspace, which a prelude shares.

namespace rowflow::detail {

/// Counts each level in each tile, and then makes the tables of the `ToneOperation` after it.
struct CensusOperation {
  kernels::TileGrid grid;
  kernels::ToneRule rule;
  SampleType entry_type;
};

/// Looks each sample up. With several tiles, it blends the entries of the nearest four.
struct ToneOperation {
  kernels::TileGrid grid;
  kernels::ToneRule::Kind kind;
};

/// Maps the peaks of the gradient that exceed each level, and then links them. It gives no picture.
struct RidgeOperation {
  static constexpr int kRadius = 2;

  int low = 0;
  int high = 0;
};

/// Draws the linked map of the `RidgeOperation` before it.
struct EdgeOperation {};

struct MotionOperation {
  float rate = 0;
};

} // namespace rowflow::detail
