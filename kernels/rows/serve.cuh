#pragma once

#include "pass.cuh"
#include "rows/signals.cuh"

// All that the generated kernel of a stream's pass includes. It runs the pass's usual walks on one
// band of a ring after another. Blocks never wait for each other: in a launch that polls, each has
// columns of its own and cuts batches as it finds the rows.

namespace rowflow::kernels {

__forceinline__ int subsampled_rows(int rows, int shift) { return (rows + shift) >> shift; }

/// Turns the arguments for whole rings into those for a band.
__forceinline__ void narrow_to_band(PlaneArguments& plane, const RingGeometry& geometry,
                                    const Cursor& cursor, const Batch& batch, int source_shift,
                                    int sink_shift) {
  const int first_slot = cursor.band_slot(geometry) >> source_shift;
  plane.source += i64{first_slot} * plane.source_pitch;
  plane.ring_rows = geometry.depth >> source_shift;
  plane.wrap_row = plane.ring_rows - first_slot;
  plane.readable.bottom = subsampled_rows(batch.height(), source_shift);
  plane.sink += i64{(cursor.slot - batch.above) >> sink_shift} * plane.sink_pitch;
  plane.top = batch.above >> sink_shift;
  plane.bottom = subsampled_rows(batch.above + batch.rows, sink_shift);
}

__forceinline__ Totals totals_of_frame(const Launch& rings, const RowLaunch& row_launch,
                                       const Cursor& cursor) {
  const Totals& first = rings.totals;
  const i64 words = i64{cursor.totals_slot} * row_launch.slot_words;
  return {first.running + words, first.published + words,
          first.finished_blocks + cursor.totals_slot, first.count};
}

template <class Main, class Chroma, class Rings, int kStages>
__forceinline__ void run_batch(const Rings& rings, const AllArguments<kStages>& on_frames,
                               const RowLaunch& row_launch, const Cursor& cursor,
                               const Batch& batch) {
  Rings band = rings;
  band.totals = totals_of_frame(rings, row_launch, cursor);
  band.totals.published = nullptr;
#pragma unroll
  for (int i = 0; i < kMaxPlaneArguments; ++i) {
    narrow_to_band(band.planes[i], row_launch.geometry, cursor, batch,
                   i == 0 ? 0 : row_launch.source_chroma_shift,
                   i == 0 ? 0 : row_launch.sink_chroma_shift);
  }
  if constexpr (!kSame<Rings, Launch>) {
#pragma unroll
    for (u32 i = 0; i < sizeof band.loads / sizeof(PlaneArguments); ++i) {
      narrow_to_band(band.loads[i], row_launch.geometry, cursor, batch,
                     row_launch.halved_loads >> i & 1, 0);
    }
  }

  StageArguments arguments[kStages];
#pragma unroll
  for (int i = 0; i < kStages; ++i) {
    arguments[i] = on_frames.of[i];
    const bool is_of_chroma = i >= kStages - Chroma::kStages;
    arguments[i].frame.bottom =
        subsampled_rows(batch.height(), is_of_chroma ? row_launch.sink_chroma_shift : 0);
    arguments[i].region.top += batch.above - cursor.row;
    arguments[i].region.bottom += batch.above - cursor.row;
  }
#pragma unroll 1
  for (u32 task = blockIdx.x; task < row_launch.tasks; task += gridDim.x) {
    run_block<Main, Chroma>(band, task, arguments);
    if constexpr (Main::kCounts) {
      __syncthreads(); // The next task clears the counters.
    }
  }
}

template <class Main, class Chroma, class Rings, int kStages>
__forceinline__ void serve_rows(const Rings& rings, const AllArguments<kStages>& arguments,
                                const RowLaunch& row_launch) {
  const RingGeometry& geometry = row_launch.geometry;
  const Order& order = row_launch.order;
  const u32 arrival = nanoseconds();
  Cursor cursor = row_launch.cursors[blockIdx.x];
  cursor.position += kFirstPosition;
  const auto end_frame = [&] {
    if constexpr (Main::kCounts) {
      publish(totals_of_frame(rings, row_launch, cursor), gridDim.x);
    }
  };

  while (true) {
    const u32 available = order.polls ? await_rows(row_launch, cursor, arrival) : order.available;
    const Batch batch = cursor.next_batch(geometry, available, order.is_end, row_launch.most_rows);
    if (batch.rows == 0) {
      break;
    }
    run_batch<Main, Chroma>(rings, arguments, row_launch, cursor, batch);
    if (cursor.row + batch.rows == geometry.height) {
      end_frame();
    }
    cursor.advance(geometry, batch.rows);
    announce(row_launch.output->rows, cursor.position);
  }
  if (order.is_end) {
    if (cursor.row > 0) {
      end_frame();
    }
    cursor.end_image(geometry);
    announce(row_launch.output->rows, cursor.position);
  }

  __syncthreads();
  if (threadIdx.x == 0) {
    cursor.position -= kFirstPosition;
    row_launch.cursors[blockIdx.x] = cursor;
    if (order.polls) {
      store_release(row_launch.left + blockIdx.x, order.visit);
    }
  }
}

} // namespace rowflow::kernels
