#include "backends/cuda/codegen/tuning.hpp"

#include "common/arithmetic.hpp"
#include "shared/arguments.cuh"

#include <algorithm>

namespace rowflow::detail::cuda {
namespace {

/// Few enough that the first rows are being written while the last are read, so that the bus is
/// busy both ways, and enough to keep it full.
constexpr int kWarpsOnBus = 128;

/// Whether it is short, and all in small whole numbers, which take half the registers of floats.
bool is_light(const Expression& expression) {
  constexpr std::size_t kMostTerms = 24;
  const std::vector<TermRange> ranges = ranges_of(expression);
  return ranges.size() <= kMostTerms &&
         std::all_of(ranges.begin(), ranges.end(),
                     [](const TermRange& range) { return range.is_uniform || range.is_whole; });
}

/// Roughly, instructions for one cell of every channel.
int cost_of(const Pass& pass) {
  int cost = 0;
  for (const Node& node : pass.nodes) {
    if (node.as<Unpack>() != nullptr || node.as<RefuseBits>() != nullptr ||
        node.chroma == Chroma::filtered) {
      continue; // They take an instruction or two, or other warps.
    }
    if (const auto* expression = node.as<Expression>()) {
      cost += 2 * static_cast<int>(expression->terms.size());
    }
    const auto* gradient = node.arithmetic<Gradient>();
    const int steps = node.access.radius_x + node.access.radius_y +
                      (gradient != nullptr && gradient->threshold ? 2 : 1);
    cost += 4 * steps * node.input_layout().active_channels();
    // The only copies that rewrites leave stand for a node that then works on them in place.
    cost += node.as<Copy>() != nullptr || node.converts() || node.has(kNeedsPosition) ||
                    node.as<ColorMix>() != nullptr
                ? 20
                : 0;
    cost += node.as<ColorLookUp>() != nullptr ? 200 : 0;
  }
  return cost;
}

/// Whether lanes can hold twice the usual pixels, which makes a vector of 16 bytes.
bool is_light(const Pass& pass) {
  const auto has_colour = [](const Node& node) {
    return layout_of(node.output->info.format).family == Family::rgb ||
           node.any_input([](const Input& input) {
             return input.value->has_rows() &&
                    layout_of(input.value->info.format).family == Family::rgb;
           });
  };
  const auto shares_registers = [](const Node& node) {
    const auto* expression = node.as<Expression>();
    return node.arithmetic<MedianOfReadings>() != nullptr || takes_whole_tile(node) ||
           (expression != nullptr && (!is_light(*expression) || needs_tile(node))) ||
           (node.chroma_access.kind == AccessPattern::window && node.input_layout().packs_chroma());
  };
  // Two images have as many bytes in flight as one has with wider lanes.
  return pass.loads().empty() && !pass.any(has_colour) && !pass.any(shares_registers) &&
         sample_type(pass.source().info) != SampleType::f32 && register_rows(pass) <= 8 &&
         !pass.chroma().splits && pass.resampler() == nullptr && !pass.result().shape;
}

/// The more work a row is, the fewer rows ahead it takes to hide the wait for one. From three, a
/// 3x3 window's rows come round to their own registers with no moves.
int rows_in_flight(const Pass& pass, int cost) {
  if (cost > 640 || pass.any(takes_whole_tile)) {
    return 1;
  }
  if (cost > 480 || register_rows(pass) > 6 || pass.conversion() != nullptr) {
    return 2;
  }
  return is_light(pass) ? 4 : 3;
}

/// Each block clears and sums its own counters, so reductions like the largest that registers
/// allow.
void tune_for_reductions(const Pass& pass, int cost, KernelTuning& tuning) {
  if (!pass.loads().empty() && register_rows(pass) <= 1 && cost <= 96 && !mixes_depths(pass)) {
    tuning.block_warps = 16;
    tuning.rows_in_flight = 4;
  } else if (pass.nodes.size() > 1 || cost > 32) {
    tuning.block_warps = is_light(pass) && register_rows(pass) <= 6 && cost <= 288 ? 12 : 8;
  } else if (pass.end_word() - pass.first_word() < 256) {
    tuning.block_warps = 16;
  } else {
    tuning.block_warps = 28;
    tuning.rows_in_flight = 2;
  }
}

/// Whether it is a conversion and an expression of one pixel of bytes, and no more. An H200 takes
/// 3% less time for those with 64 registers.
bool converts_and_selects(const Pass& pass) {
  constexpr std::size_t kMostTerms = 64;
  const auto* expression = pass.back().as<Expression>();
  return pass.nodes.size() == 2 && pass.front().converts() && pass.is_straight() &&
         expression != nullptr && expression->results.size() == 1 &&
         expression->terms.size() <= kMostTerms && pass.back().state == nullptr &&
         !pass.back().has_window() && sample_type(pass.source().info) == SampleType::u8 &&
         !mixes_depths(pass);
}

/// Alone in a pass, these wait for memory, and sm_90's compiler spends registers where more warps
/// would serve better. An H200 takes 7% less time with the limits. Other GPUs get none.
int hopper_blocks(const Node& node, int block_warps) {
  const Layout& layout = node.input_layout();
  const int pixel_bytes = layout.type == SampleType::u8 ? layout.components[0].step : 0;
  const auto* resize = node.moves_by<Resize>();
  const auto* gradient = node.arithmetic<Gradient>();
  const bool takes_root = gradient != nullptr && !gradient->is_l1 && !gradient->threshold &&
                          node.access.border != Border::blank;
  const int registers = takes_root && pixel_bytes == 1 ? 72
                        : resize != nullptr && resize->method == Resize::linear && pixel_bytes == 3
                            ? 64
                            : 0;
  return registers > 0 ? (64 << 10) / (registers * block_warps * kernels::kWarpLanes) : 1;
}

} // namespace

KernelTuning tune_kernel(const Pass& pass, Feed feed) {
  const int cells = is_light(pass) ? 8 : 4;
  const int cost = cost_of(pass) * cells;
  const bool is_paired = sample_type(pass.source().info) == SampleType::u8;

  KernelTuning tuning;
  tuning.lane_pixels = mixes_depths(pass) ? 8 : cells * (is_paired ? 2 : 1);
  if (is_wide(pass.front())) { // Narrower lanes would all be halo.
    tuning.lane_pixels = std::max(tuning.lane_pixels, 8);
  }
  tuning.rows_in_flight = rows_in_flight(pass, cost);
  tuning.block_warps = has_tiles(pass) ? 2 : 4;
  // A stream clears and sums its counters for every batch, which may be one row.
  tuning.counter_bytes = has_tiles(pass) || feed == Feed::rows ? 8 << 10 : 32 << 10;
  if (feed == Feed::rows) {
    // With five, all that a row of two 3x3 windows needs comes in one trip over the bus.
    tuning.rows_in_flight += tuning.rows_in_flight == 4 ? 1 : 0;
    return tuning;
  }
  if (pass.reductions() > 0 && !has_tiles(pass)) {
    tune_for_reductions(pass, cost, tuning);
  }
  if (feed == Feed::frames && pass.nodes.size() == 1) {
    tuning.hopper_blocks = hopper_blocks(pass.front(), tuning.block_warps);
  } else if (feed == Feed::frames && converts_and_selects(pass)) {
    tuning.hopper_blocks = 8;
  }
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
