#pragma once

#include "backends/cuda/budget.hpp"

// Every choice that affects only speed. None changes a byte of the result.

namespace rowflow::detail::cuda {

/// What a kernel works on: whole frames, whole frames in CUDA arrays, or the rings of a stream.
enum class Feed { frames, arrays, rows };

/// What is compiled into a pass's kernel.
struct KernelTuning {
  int lane_pixels = 0;
  int rows_in_flight = 0;
  int block_warps = 0; ///< At most. Tiles may leave room for fewer.
  /// On sm_90, the aligned kernel leaves registers for so many blocks on a multiprocessor.
  int hopper_blocks = 1;
  int counter_bytes = 0; ///< The shared memory that a block's reductions may take.

  /// The general kernel's rows are longer, and gain nothing from more than two.
  [[nodiscard]] int depth(bool aligned) const {
    return aligned || rows_in_flight < 2 ? rows_in_flight : 2;
  }
};

/// Registers for one channel of a lane's pixels.
constexpr int cells_in(int pixels, SampleType type) {
  return type == SampleType::u8 ? pixels / 2 : pixels;
}

KernelTuning tune_kernel(const Pass& pass, Feed feed);

/// One plane's work.
struct Workload {
  int lanes_across = 0; ///< The width, in lanes.
  int rows = 0;
  int halo_lanes = 0;
  int reach_y = 0;
  bool counts = false;      ///< It has reductions.
  bool crosses_bus = false; ///< A discrete GPU reads or writes host memory.
  int multiprocessors = 0;
  int resident_warps = 0; ///< How many one multiprocessor holds at once.
  bool resizes = false;
};

/// How it is cut among warps.
struct Tiling {
  int span_lanes = 0;
  int strip_rows = 0;
};

Tiling tile(const Workload& work);

/// The same for a stream, whose grid is fixed.
struct RowWorkload {
  int lanes_across = 0;
  int rows = 0;
  int halo_lanes = 0;
  int reach_y = 0;
  int warps = 0;
};

/// Their strips hold whole pairs of rows.
Tiling tile_strips(const RowWorkload& work);
Tiling tile_resident(const RowWorkload& work);

} // namespace rowflow::detail::cuda
