#include "shared/running_average.cuh"

#include "backends/reference/interpreter.hpp"

namespace rowflow::detail::reference {

void Interpreter::apply(const MotionOperation& operation, const Step& step) {
  const SampleType type = layout_of(step.input.format).type;
  auto& state = *reinterpret_cast<kernels::AverageState*>(workspace + step.workspace);
  auto* average =
      reinterpret_cast<float*>(workspace + step.workspace + kernels::AverageLayout::kPlanes);
  frame[0].each([&](int /*x*/, int /*y*/, float& sample) {
    const float lifted = sample + (type == SampleType::f32 ? 0 : kernels::kAverageLift);
    *average = state.is_learned != 0 ? *average : lifted;
    sample = to_sample(kernels::follow(lifted, operation.rate, *average++), type);
  });
  state.is_learned = 1;
}

} // namespace rowflow::detail::reference
