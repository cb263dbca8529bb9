#include "backends/cuda/run/launcher.hpp"

#include "backends/cuda/driver/memory.hpp"
#include "common/arithmetic.hpp"
#include "shared/edge_map.cuh"

#include <algorithm>

namespace rowflow::detail::cuda {

Launcher::Launcher(std::shared_ptr<const Context> context, const Pass& pass, Feed feed,
                   const void* earlier_totals, std::uint8_t* workspace)
    : context_(std::move(context)), program_(pass, feed), layout_(pass, program_.lane_pixels),
      reach_(reach_of(pass)),
      resizes_(gather_in(pass) != nullptr && gather_in(pass)->as_resize() != nullptr),
      earlier_totals_(pass.front().as<RecolorOperation>() != nullptr &&
                              pass.front().needs_whole_input()
                          ? earlier_totals
                          : nullptr),
      workspace_(workspace),
      counts_(std::any_of(pass.begin(), pass.end(), std::mem_fn(&Step::counts))) {
  if (pass.front().is_any<EdgeOperation>()) {
    edge_map_ = pass.front().workspace;
  }
  if (const Step* gather = gather_in(pass)) {
    gathers_.emplace(*context_, *gather->as<GatherOperation>());
  }
  bind_tables();
}

void Launcher::set_levels(const Pass& pass) {
  Program changed(pass);
  program_.arguments = std::move(changed.arguments);
  program_.tables = std::move(changed.tables);
  bind_tables();
}

void Launcher::bind_tables() {
  tables_.bind(*context_, program_);
  for (const auto& [stage, offset] : program_.workspace_offsets) {
    program_.point_at(stage, workspace_ + offset);
  }
  if (earlier_totals_ != nullptr) {
    program_.point_at(0, earlier_totals_);
  }
}

void Launcher::load(const std::string* cubins) {
  general_ = PassKernel(*context_, program_, cubins[0]);
  if (program_.can_align) {
    aligned_ = PassKernel(*context_, program_, cubins[1]);
  }
}

void Launcher::launch(const ConstImageView& input, const std::optional<ImageView>& output,
                      RowRange rows, const kernels::Totals& totals, CUstream stream) const {
  kernels::Launch launch{{}, totals, program_.counter_bytes, program_.warp_bytes};
  layout_.lay(input, output, rows, launch.planes);
  if (gathers_) {
    gathers_->lay(launch.planes);
  }
  if (edge_map_) {
    const kernels::EdgeMap map{launch.planes[0].readable.right, 0};
    launch.planes[0].source = workspace_ + *edge_map_ + map.origin() * sizeof(kernels::EdgeWord);
    launch.planes[0].source_pitch = map.pitch() * int{sizeof(kernels::EdgeWord)};
  }
  const PassKernel& kernel = program_.can_align && launch.planes[0].aligned ? aligned_ : general_;
  const bool in_host_memory =
      (!edge_map_ && is_on_host(input.memory)) || (output && is_on_host(output->memory));
  const Tiling tiling =
      tile({divide_up(launch.planes[0].width, program_.lane_pixels), rows.bottom - rows.top,
            kernels::halo_lanes(reach_.x, program_.lane_pixels), reach_.y, counts_,
            in_host_memory && !context_->gpu().integrated, context_->gpu().multiprocessors,
            kernel.resident_blocks * program_.block_warps, resizes_});
  const int blocks = layout_.cut(tiling, program_.block_warps, launch.planes);

  void* parameters[] = {&launch, const_cast<kernels::StageArguments*>(program_.arguments.data())};
  context_->driver.launch(kernel.function, blocks, 1, 1, program_.block_warps * kernels::kWarpLanes,
                          1, 1, program_.shared_bytes(), stream, parameters, nullptr);
}

} // namespace rowflow::detail::cuda
