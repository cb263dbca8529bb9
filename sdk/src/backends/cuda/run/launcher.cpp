#include "backends/cuda/run/launcher.hpp"

#include "backends/cuda/driver/memory.hpp"
#include "common/arithmetic.hpp"

#include <algorithm>

namespace rowflow::detail::cuda {

Launcher::Launcher(std::shared_ptr<const Context> context, const Pass& pass, Feed feed,
                   const Buffers* buffers)
    : context_(std::move(context)), program_(pass, feed), layout_(pass, program_.lane_pixels),
      reach_(pass.reach()), resizes_(pass.any(std::mem_fn(&Node::moves_by<Resize>))),
      buffers_(buffers), counts_(pass.reductions() > 0) {
  if (const Node* gather = pass.resampler()) {
    gathers_.emplace(*context_, *gather->as<Resample>());
  }
  bind_tables();
}

void Launcher::set_parameters(const Pass& pass) {
  Program changed(pass);
  layout_ = PlaneLayout(pass, program_.lane_pixels); // It points into the graph.
  program_.arguments = std::move(changed.arguments);
  program_.tables = std::move(changed.tables);
  program_.addresses = std::move(changed.addresses);
  if (gathers_) {
    gathers_->set_fill(*pass.resampler()->as<Resample>());
  }
  bind_tables();
}

void Launcher::bind_tables() {
  tables_.bind(*context_, program_);
  for (const auto& [stage, value, offset] : program_.addresses) {
    program_.point_at(stage, buffers_->address(*value) + offset);
  }
}

void Launcher::load(const std::string* cubins) {
  general_ = PassKernel(*context_, program_, cubins[0]);
  if (program_.can_align) {
    aligned_ = PassKernel(*context_, program_, cubins[1]);
  }
}

void Launcher::launch(const PassImages& images, RowRange rows, const kernels::Totals& totals,
                      CUstream stream, kernels::u64* alarm) const {
  PassLaunch launch{{{}, totals, alarm, program_.counter_bytes, program_.warp_bytes}, {}};
  layout_.lay(images, rows, launch);
  if (gathers_) {
    gathers_->lay(launch.planes);
  }
  const PassKernel& kernel = program_.can_align && launch.planes[0].aligned ? aligned_ : general_;
  const bool in_host_memory =
      is_on_host(images.source.memory) || (images.output && is_on_host(images.output->memory)) ||
      std::any_of(images.loads.begin(), images.loads.begin() + loads().size(),
                  [](const ConstImageView& image) { return is_on_host(image.memory); });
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
