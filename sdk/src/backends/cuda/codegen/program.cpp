#include "backends/cuda/codegen/program.hpp"

#include "backends/cuda/codegen/device_stage.hpp"
#include "backends/cuda/codegen/lowering.hpp"
#include "backends/cuda/codegen/plane_layout.hpp"
#include "backends/cuda/codegen/source_and_sink.hpp"

namespace rowflow::detail::cuda {
Program::Program(const Pass& pass, Feed feed) {
  const KernelTuning tuning = tune_kernel(pass, feed);
  lane_pixels = tuning.lane_pixels;
  const Pass trunk = pass.trunk();
  const auto gathered_bytes = pass.resampler() ? row_bytes({pass.source().info.format, 1, 1}) : 0;
  const int pixel_bytes = std::max(sink_pixel_bytes(trunk), static_cast<int>(gathered_bytes));
  warp_bytes = std::max(kernels::kScratchBytes, kernels::scratch_bytes(lane_pixels * pixel_bytes));
  const StageText text = write_stages(pass, feed, tuning, *this);
  arguments.resize(std::max<std::size_t>(arguments.size(), 1));
  block_warps = tuning.block_warps;
  while (block_warps > 1 && shared_bytes() > kMostSharedBytes) {
    block_warps /= 2;
  }

  const PlaneLayout planes(pass, lane_pixels);
  can_align = planes.can_align() && stages_can_align(chroma_lane_pixels(pass, lane_pixels));
  const bool is_skewed = planes.is_skewed();
  const bool is_streamed = feed == Feed::rows;
  std::string includes = is_streamed ? "#include \"rows/serve.cuh\"\n" : "#include \"pass.cuh\"\n";
  for (const std::string& header : text.headers) {
    includes += concat("#include \"", header, "\"\n");
  }
  const std::string_view rest =
      is_streamed ? ", const RowLaunch row_launch) {\n  serve_rows<Main, Chroma>(launch, "
                    "arguments, row_launch"
                  : ") {\n  run_block<Main, Chroma>(launch, blockIdx.x, arguments.of";
  const std::size_t loads = planes.loads().size();
  const std::string launch = loads > 0 ? instantiate("LaunchWith", loads) : "Launch";
  // Without the launch bounds' second number, ptxas spills registers to fit in more blocks.
  const auto source = [&](bool aligned) {
    const std::string blocks = aligned && tuning.hopper_blocks > 1
                                   ? concat("__CUDA_ARCH__ == 900 ? ", tuning.hopper_blocks, " : 1")
                                   : "1";
    return concat(text.user_code, includes, "using namespace rowflow::kernels;\n", text.formulas,
                  "using Main = Walk<",
                  instantiate("Shape", lane_pixels, aligned, tuning.depth(aligned), is_streamed),
                  ",\n    ", source_of(trunk, feed, aligned, is_skewed), ",\n    ",
                  sink_of(trunk, text.chroma_stages, arguments.size() - chroma_stages), text.stages,
                  ">;\nusing Chroma = ",
                  moved_chroma_of(trunk, feed, text.chroma_stages, tuning.depth(aligned)),
                  ";\nextern \"C\" __global__ void __launch_bounds__(",
                  block_warps * kernels::kWarpLanes, ", ", blocks, ")\n", kKernelName, "(const ",
                  launch, " launch, const AllArguments<", arguments.size(), "> arguments", rest,
                  ");\n}\n");
  };
  aligned_source = source(true);
  general_source = source(false);
}

std::vector<std::string> Program::sources() const {
  return can_align ? std::vector{general_source, aligned_source} : std::vector{general_source};
}

void Program::point_at(std::size_t stage, const void* table) {
  std::memcpy(arguments.at(stage).parameters, &table, sizeof table);
}

bool Program::stages_can_align(int chroma_pixels) const {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const int pixels = i + chroma_stages < arguments.size() ? lane_pixels : chroma_pixels;
    for (const kernels::Bounds& bounds : {arguments[i].frame, arguments[i].region}) {
      if (bounds.left % pixels != 0 || bounds.right % pixels != 0) {
        return false;
      }
    }
  }
  return true;
}

bool reads_arrays(const std::vector<Pass>& passes) {
  return std::none_of(passes.begin(), passes.end(), [](const Pass& pass) {
    return pass.loads_input() && (runs_alone(pass) || pass.front().as<Unpack>() != nullptr);
  });
}

} // namespace rowflow::detail::cuda
