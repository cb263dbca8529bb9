#include "schedule/buffers.hpp"

#include "common/arithmetic.hpp"
#include "shared/edge_map.cuh"
#include "shared/running_average.cuh"

namespace rowflow::detail {
namespace {

static_assert(sizeof(kernels::ToneLevels) <= kLearnedBytes &&
              sizeof(kernels::AverageState) <= kLearnedBytes);

/// A prelude has none, and so starts where its step does.
std::size_t own_bytes(const Step& step) {
  constexpr std::size_t kAlignment = 256;
  const ImageInfo& frame = step.input;
  return round_up<std::size_t>(
      step.is_any<ToneOperation>()     ? tone_space(step).bytes()
      : step.is_any<EdgeOperation>()   ? kernels::EdgeMap{frame.width, frame.height}.bytes()
      : step.is_any<MotionOperation>() ? kernels::AverageLayout{frame.width, frame.height}.bytes()
                                       : 0,
      kAlignment);
}

} // namespace

void share_out_workspace(Steps& steps) {
  for (std::size_t i = 1; i < steps.size(); ++i) {
    steps[i].workspace = steps[i - 1].workspace + own_bytes(steps[i - 1]);
  }
}

std::size_t workspace_bytes(const Steps& steps) {
  return steps.back().workspace + own_bytes(steps.back());
}

std::vector<std::size_t> learned_parts(const Steps& steps) {
  std::vector<std::size_t> parts;
  for (const Step& step : steps) {
    if (step.is_any<ToneOperation, MotionOperation>()) {
      parts.push_back(step.workspace);
    }
  }
  return parts;
}

kernels::ToneSpace tone_space(const Step& step) {
  const auto* census = step.as<CensusOperation>();
  return {(census != nullptr ? census->grid : step.as<ToneOperation>()->grid).tiles,
          sample_max(layout_of(step.input.format).type) + 1};
}

} // namespace rowflow::detail
