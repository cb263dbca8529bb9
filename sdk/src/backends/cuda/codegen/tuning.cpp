#include "backends/cuda/codegen/tuning.hpp"

#include "common/arithmetic.hpp"
#include "schedule/chroma.hpp"
#include "shared/arguments.cuh"

#include <algorithm>

namespace rowflow::detail::cuda {
namespace {

/// Few enough that the first rows are being written while the last are read, so that the bus is
/// busy both ways, and enough to keep it full.
constexpr int kWarpsOnBus = 128;
constexpr int kRegisters = 64 << 10; // In a multiprocessor, on every GPU that Rowflow supports.

/// Roughly, instructions for one cell of every channel.
int cost_of(const Pass& pass) {
  int cost = 0;
  for (const Step& step : pass) {
    const SampleOperation* window = step.as_window();
    const int radii =
        window != nullptr ? window->radius_x + window->radius_y : 2 * step.own_radius();
    cost += 4 * (radii + 1) * layout_of(step.input.format).active_channels();
    cost += step.is_any<ConvertOperation, RecolorOperation>() || step.knows_place() ? 20 : 0;
  }
  return cost;
}

bool gathers(const Pass& pass) { return gather_in(pass) != nullptr; }

/// Whether lanes can hold twice the usual pixels, which makes a vector of 16 bytes.
bool is_light(const Pass& pass) {
  const auto is_gray = [](const ImageInfo& info) {
    return layout_of(info.format).active_channels() == 1;
  };
  return std::all_of(
             pass.begin(), pass.end(),
             [&](const Step& step) { return is_gray(step.input) && is_gray(step.output); }) &&
         layout_of(pass.front().input.format).type != SampleType::f32 && register_rows(pass) <= 8 &&
         !route_chroma(pass).splits && !gathers(pass) &&
         pass.back().as<TensorOperation>() == nullptr;
}

/// The more work a row is, the fewer rows ahead it takes to hide the wait for one. From three, a
/// 3x3 window's rows come round to their own registers with no moves.
int rows_in_flight(const Pass& pass, int cost) {
  if (cost > 640) {
    return 1;
  }
  if (cost > 480 || register_rows(pass) > 6 || conversion_in(pass) != nullptr) {
    return 2;
  }
  return is_light(pass) ? 4 : 3;
}

/// Each block clears and sums its own counters, so taps like the largest that registers allow.
void tune_for_taps(const Pass& pass, int cost, KernelTuning& tuning) {
  if (pass.size() > 1 || cost > 32) {
    tuning.block_warps = is_light(pass) && register_rows(pass) <= 6 && cost <= 288 ? 12 : 8;
  } else if (pass.back().end_total - pass.front().first_total < 256) {
    tuning.block_warps = 16;
  } else {
    tuning.block_warps = 28;
    tuning.rows_in_flight = 2;
  }
}

/// The registers that a step alone in its pass is faster with than the compiler's choice, or 0.
int registers_for(const Step& step) {
  const Layout& layout = layout_of(step.input.format);
  if (const Resize* resize = step.as_resize()) {
    // 6.4 us against 6.7 with the compiler's 96, from 4K to 640x640 on an H200.
    const bool has_three_bytes = layout.type == SampleType::u8 && layout.components[0].step == 3;
    return has_three_bytes && resize->method == Resize::linear ? 64 : 0;
  }
  const SampleOperation* window = step.as_window();
  return window != nullptr && layout.components[0].step == 1 ? window->registers : 0;
}

int fewest_blocks(const Pass& pass, int block_warps) {
  const int registers = pass.size() == 1 ? registers_for(pass.front()) : 0;
  return registers > 0 ? kRegisters / (registers * block_warps * kernels::kWarpLanes) : 1;
}

} // namespace

KernelTuning tune_kernel(const Pass& pass, Feed feed) {
  const int cells = is_light(pass) ? 8 : 4;
  const int cost = cost_of(pass) * cells;
  const bool is_paired = layout_of(pass.front().input.format).type == SampleType::u8;

  KernelTuning tuning;
  tuning.lane_pixels = mixes_depths(pass) ? 8 : cells * (is_paired ? 2 : 1);
  tuning.rows_in_flight = rows_in_flight(pass, cost);
  tuning.block_warps = has_tiles(pass) ? 2 : 4;
  // A stream clears and sums its counters for every batch, which may be one row.
  tuning.counter_bytes = has_tiles(pass) || feed == Feed::rows ? 8 << 10 : 32 << 10;
  if (feed == Feed::rows) {
    // With five, all that a row of two 3x3 windows needs comes in one trip over the bus.
    tuning.rows_in_flight += tuning.rows_in_flight == 4 ? 1 : 0;
    return tuning;
  }
  if (std::any_of(pass.begin(), pass.end(), std::mem_fn(&Step::counts)) && !has_tiles(pass)) {
    tune_for_taps(pass, cost, tuning);
  }
  tuning.fewest_blocks = feed == Feed::frames ? fewest_blocks(pass, tuning.block_warps) : 1;
  return tuning;
}

Tiling tile(const Workload& work) {
  const int span_lanes = kernels::kWarpLanes - 2 * work.halo_lanes;
  const int spans = divide_up(work.lanes_across, span_lanes);
  const auto rows_for = [&](int warps) { return divide_up(work.rows, std::max(warps / spans, 1)); };
  if (work.crosses_bus) {
    return {span_lanes, std::max(rows_for(kWarpsOnBus), 8 * work.reach_y)};
  }
  // A resize cannot load ahead, so only other warps hide its waits.
  if (work.resizes && work.reach_y == 0 && !work.counts) {
    return {span_lanes, 1};
  }
  // A small frame is one wave of warps, the same number on each multiprocessor. Every strip reads
  // its halo again, so a deeper halo gets fewer, longer strips.
  const int wanted_warps = work.counts ? work.resident_warps : work.reach_y > 1 ? 12 : 24;
  const int one_wave = rows_for(std::min(wanted_warps, work.resident_warps) * work.multiprocessors);
  // On a large one, short strips keep all warps in one part of memory, which is faster.
  const int longest = work.counts ? work.rows : std::max(4, 16 * work.reach_y);
  // Long strips come in whole waves, because a part of one would leave the GPU half idle.
  const int rows = work.reach_y == 0 ? std::min(one_wave, longest)
                                     : divide_up(one_wave, divide_up(one_wave, longest));
  return {span_lanes, std::max({rows, 2, work.reach_y})};
}

Tiling tile_strips(const RowWorkload& work) {
  const int span_lanes = kernels::kWarpLanes - 2 * work.halo_lanes;
  const int strips = std::max(work.warps / divide_up(work.lanes_across, span_lanes), 1);
  return {span_lanes, round_up(std::max(divide_up(work.rows, strips), 4 * work.reach_y), 2)};
}

Tiling tile_resident(const RowWorkload& work) {
  // Enough rows to make up for the hand-off and the halo, and few enough to keep the first early.
  return {kernels::kWarpLanes - 2 * work.halo_lanes, std::max(32, 4 * work.reach_y)};
}

} // namespace rowflow::detail::cuda
