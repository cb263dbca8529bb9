#include "backends/cuda/run/standalone.hpp"

#include "common/arithmetic.hpp"
#include "operators/authoring.hpp"
#include "schedule/buffers.hpp"
#include "shared/edge_map.cuh"
#include "shared/tone_launch.cuh"

namespace rowflow::detail::cuda {
namespace {

int threads_after(const Step& step) {
  return step.is_any<CensusOperation>()  ? kernels::table_threads(tone_space(step).levels)
         : step.is_any<RidgeOperation>() ? kernels::kLinkThreads
                                         : kernels::kBlockMeansThreads;
}

} // namespace

std::optional<std::string> Sequel::source(const Step& step) {
  const std::string_view sample = device_name(sample_type(step.input));
  if (const auto* census = step.as<CensusOperation>()) {
    return lone_kernel_source("standalone/tone_tables",
                              instantiate("MakeTables", sample, device_name(census->entry_type)));
  }
  if (step.is_any<RidgeOperation>()) {
    return lone_kernel_source("standalone/link_edges", "LinkEdges");
  }
  if (step.is_any<PixelateOperation>()) {
    return lone_kernel_source("standalone/block_means", instantiate("BlockMeans", sample));
  }
  return std::nullopt;
}

Sequel::Sequel(const Context& context, const Steps& steps, std::size_t index)
    : index_(index),
      kernel_(context, source(steps[index]).value(), threads_after(steps[index]), 0, steps) {}

int Sequel::launch(const Steps& steps, const Job& job, const std::optional<ImageView>& output,
                   std::uint8_t* workspace, CUstream stream) const {
  const Step& step = steps[index_];
  if (const auto* operation = step.as<PixelateOperation>()) {
    return pixelate(operation->block, regions_of(steps, index_, job.regions), output.value(),
                    stream);
  }
  if (const auto* census = step.as<CensusOperation>()) {
    const int tiles = census->grid.tiles;
    kernel_.queue(kernels::TableLaunch{workspace + step.workspace, tiles, census->rule},
                  tiles * tiles, stream);
  } else {
    const kernels::EdgeMap map{step.input.width, step.input.height};
    kernel_.queue(
        kernels::LinkLaunch{reinterpret_cast<kernels::EdgeWord*>(workspace + step.workspace), map},
        divide_up(map.tiles(), kernels::kLinkThreads / kernels::kWarpLanes), stream);
  }
  return 1;
}

int Sequel::pixelate(int block, const kernels::Regions& regions, const ImageView& frame,
                     CUstream stream) const {
  if (regions.count == 0) {
    return 0;
  }
  const kernels::Region& hull = regions.hull;
  kernels::BlockMeansLaunch launch{{},
                                   block,
                                   2,
                                   averaged_channels(frame.info.format),
                                   kernels::blocks_under(hull.left, hull.right, block),
                                   kernels::blocks_under(hull.top, hull.bottom, block),
                                   regions};
  while (launch.group < std::min(block, kernels::kWarpLanes)) {
    launch.group *= 2;
  }
  for (int channel = 0; channel < launch.channel_count; ++channel) {
    launch.channels[channel] = channel_of(frame, channel);
  }
  const int tasks = launch.channel_count * (launch.columns.end - launch.columns.first) *
                    (launch.rows.end - launch.rows.first);
  kernel_.queue(launch, divide_up(tasks, kernels::kBlockMeansThreads / launch.group), stream);
  return 1;
}

} // namespace rowflow::detail::cuda
