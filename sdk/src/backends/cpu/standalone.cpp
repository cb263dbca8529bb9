#include "backends/cpu/standalone.hpp"

#include "backends/cpu/stages/canny.hpp"
#include "backends/cpu/stages/region_means.hpp"
#include "backends/host/tone_tables.hpp"
#include "shared/running_average.cuh"

namespace rowflow::detail::cpu {

Sequel sequel_of(const Kernels& kernels, const Steps& steps, std::size_t index, u8* workspace) {
  const Step& step = steps[index];
  if (step.is_any<CensusOperation>()) {
    return [&step, workspace](const auto& /*output*/, const auto& /*regions*/) {
      make_tone_tables(step, workspace);
    };
  }
  if (step.is_any<RidgeOperation>()) {
    return [linker = std::make_shared<Linker>(step), workspace](
               const auto& /*output*/, const auto& /*regions*/) { linker->link(workspace); };
  }
  if (step.is_any<MotionOperation>()) {
    auto* state = reinterpret_cast<kernels::AverageState*>(workspace + step.workspace);
    return [state](const auto& /*output*/, const auto& /*regions*/) { state->is_learned = 1; };
  }
  if (step.is_any<PixelateOperation>()) {
    return [&steps, index, pixelator = std::make_shared<RegionMeans>(kernels, step)](
               const auto& output, const auto& regions) {
      pixelator->apply(output.value(), regions_of(steps, index, regions));
    };
  }
  return nullptr;
}

} // namespace rowflow::detail::cpu
