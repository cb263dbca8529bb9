#include "backends/cuda/run/standalone.hpp"

#include "backends/cuda/codegen/lowering.hpp"
#include "common/arithmetic.hpp"

#include <algorithm>

namespace rowflow::detail::cuda {
namespace {

int threads_for(const Node& node) {
  return node.as<ToneTables>() != nullptr
             ? kernels::table_threads(sample_max(node.input_layout().type) + 1)
         : node.as<ReadFields>() != nullptr ? kernels::kWarpLanes
         : node.as<LinkEdges>() != nullptr  ? kernels::kLinkThreads
                                            : kernels::kBlockMeansThreads;
}

template <class Byte>
std::pair<Byte*, std::ptrdiff_t> rows_of(const BasicImageView<Byte>& view, int index,
                                         bool flipped) {
  const auto& plane = view.planes.at(index);
  const auto pitch = static_cast<std::ptrdiff_t>(plane.pitch);
  return {plane.row(flipped ? plane_height(view.info, index) - 1 : 0), flipped ? -pitch : pitch};
}

} // namespace

StandaloneLauncher::StandaloneLauncher(const Context& context, const Pass& pass) {
  const Node& node = pass.front();
  if (node.as<Transpose>() == nullptr) {
    kernel_.emplace(context, standalone_sources(node).front(), threads_for(node), 0,
                    pass.graph.get());
    return;
  }
  for (const int bytes : element_sizes(node.input->info.format)) {
    transposers_.emplace_back(context, bytes, pass.graph.get());
  }
}

int StandaloneLauncher::compiles() const {
  int compiles = kernel_ ? kernel_->compiles() : 0;
  for (const Transposer& transposer : transposers_) {
    compiles += transposer.compiles();
  }
  return compiles;
}

int StandaloneLauncher::launch(const Pass& pass, const Job& job, const Buffers& buffers,
                               const kernels::u64* totals, CUstream stream) const {
  const Node& node = pass.front();
  const std::optional<ImageView> target = buffers.target_of(pass, job);
  if (const auto* turn = node.as<Transpose>()) {
    return transpose(*turn, buffers.view_of(*node.input, job), target.value(), stream);
  }
  if (const auto* means = node.as<BlockMeans>()) {
    return average_blocks(means->block, regions_in(*node.input, means->regions, job.regions),
                          target.value(), stream);
  }
  if (const auto* read = node.as<ReadFields>()) {
    kernels::FieldsLaunch launch{totals + node.input->first_word,
                                 reinterpret_cast<float*>(buffers.address(*node.output)),
                                 static_cast<int>(read->fields.size()),
                                 {}};
    std::copy(read->fields.begin(), read->fields.end(), launch.fields);
    kernel_.value().queue(launch, 1, stream);
    return 1;
  }
  std::uint8_t* input = buffers.address(*node.input);
  if (const auto* tables = node.as<ToneTables>()) {
    kernel_.value().queue(kernels::TableLaunch{input, buffers.address(*node.output),
                                               buffers.address(*node.state), tables->rule},
                          tables->tiles * tables->tiles, stream);
  } else {
    const kernels::EdgeMap map{node.input->info.width, node.input->info.height};
    kernel_.value().queue(kernels::LinkLaunch{reinterpret_cast<kernels::EdgeWord*>(input), map},
                          divide_up(map.tiles(), kernels::kLinkThreads / kernels::kWarpLanes),
                          stream);
  }
  return 1;
}

int StandaloneLauncher::transpose(const Transpose& turn, const ConstImageView& input,
                                  const ImageView& output, CUstream stream) const {
  for (int plane = 0; plane < plane_count(input.info.format); ++plane) {
    const auto [source, source_pitch] = rows_of(input, plane, turn.flip_before);
    const auto [sink, sink_pitch] = rows_of(output, plane, turn.flip_after);
    (plane == 0 ? transposers_.front() : transposers_.back())
        .queue(source, source_pitch, sink, sink_pitch, plane_height(output.info, plane),
               plane_height(input.info, plane), stream);
  }
  return plane_count(input.info.format);
}

int StandaloneLauncher::average_blocks(int block, const kernels::Regions& regions,
                                       const ImageView& frame, CUstream stream) const {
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
  const int tasks = launch.channel_count * (launch.columns.end - launch.columns.first) *
                    (launch.rows.end - launch.rows.first);
  for (int field = 0; field < field_count(frame.info); ++field) {
    for (int channel = 0; channel < launch.channel_count; ++channel) {
      launch.channels[channel] = channel_of(frame, channel, field);
    }
    kernel_.value().queue(launch, divide_up(tasks, kernels::kBlockMeansThreads / launch.group),
                          stream);
  }
  return field_count(frame.info);
}

} // namespace rowflow::detail::cuda
