
#include "backends/reference/interpreter.hpp"

namespace rowflow::detail::reference {

void apply(Interpreter& state, const Node& node, const RunningAverage& average) {
  const SampleType type = node.input_layout().type;
  std::uint8_t* kept = state.buffers->address(*node.state);
  auto& header = *reinterpret_cast<kernels::AverageState*>(kept);
  auto* mean = reinterpret_cast<float*>(kept + kernels::AverageLayout::kPlanes);
  state.frame[0].each([&](int /*x*/, int /*y*/, float& sample) {
    const float lifted = sample + (type == SampleType::f32 ? 0 : kernels::kAverageLift);
    *mean = header.is_learned != 0 ? *mean : lifted;
    sample = to_sample(kernels::follow(lifted, average.rate, *mean++), type);
  });
  header.is_learned = 1;
}

} // namespace rowflow::detail::reference
