#include "backends/cuda/rows/launcher.hpp"

#include "common/arithmetic.hpp"

#include <algorithm>

namespace rowflow::detail::cuda {

RowLauncher::RowLauncher(const Pass& pass, StreamMode mode,
                         const std::function<ConstImageView(const Value&)>& ring_of,
                         const ImageView& output)
    : program_(pass, Feed::rows), layout_(pass, program_.lane_pixels), reach_(pass.reach()),
      mode_(mode), rings_{ring_of(pass.source()), output} {
  for (std::size_t i = 0; i < layout_.loads().size(); ++i) {
    const Wiring::Plane& load = layout_.loads()[i];
    rings_.loads.at(i) = ring_of(*load.value);
    halved_loads_ |= layout_of(load.value->info.format).components[load.channel].shift_y << i;
  }
}

const std::string& RowLauncher::source() const {
  PassLaunch launch{};
  layout_.lay(rings_, {}, launch);
  return program_.can_align && launch.planes[0].aligned ? program_.aligned_source
                                                        : program_.general_source;
}

void RowLauncher::load(const Context& context, const std::string& cubin, int passes) {
  tables_.bind(context, program_);
  kernel_ = PassKernel(context, program_, cubin);
  const int room = kernel_.resident_blocks * context.gpu().multiprocessors /
                   (mode_ == StreamMode::resident ? passes : 1);
  PassLaunch launch{};
  blocks_ = std::clamp(std::min(cut(rings_.source.info.height, launch).first, room), 1, blocks_);
}

std::pair<int, int> RowLauncher::cut(int rows, PassLaunch& launch) const {
  const RowWorkload work{divide_up(rings_.output->info.width, program_.lane_pixels), rows,
                         kernels::halo_lanes(reach_.x, program_.lane_pixels), reach_.y,
                         blocks_ * program_.block_warps};
  // Blocks that poll find different batches, so they can share out only columns, and not rows.
  const bool is_one_strip = mode_ == StreamMode::resident;
  const Tiling tiling = is_one_strip ? tile_resident(work) : tile_strips(work);
  const int covered = is_one_strip ? tiling.strip_rows : round_up(rows, tiling.strip_rows);
  layout_.lay(rings_, {0, covered}, launch);
  return {layout_.cut(tiling, program_.block_warps, launch.planes), covered};
}

void RowLauncher::launch(const Driver& driver, kernels::RowLaunch row_launch,
                         const kernels::Totals& totals, int rows, CUstream stream) const {
  PassLaunch launch{{{}, totals, nullptr, program_.counter_bytes, program_.warp_bytes}, {}};
  row_launch.halved_loads = halved_loads_;
  std::tie(row_launch.tasks, row_launch.most_rows) = cut(std::max(rows, 1), launch);
  row_launch.source_chroma_shift = chroma_shift_y(rings_.source.info.format);
  row_launch.sink_chroma_shift = chroma_shift_y(rings_.output->info.format);
  void* parameters[] = {&launch, const_cast<kernels::StageArguments*>(program_.arguments.data()),
                        &row_launch};
  driver.launch(kernel_.function, blocks_, 1, 1, program_.block_warps * kernels::kWarpLanes, 1, 1,
                program_.shared_bytes(), stream, parameters, nullptr);
}

} // namespace rowflow::detail::cuda
