#include "graph/sample_function.hpp"

#include <numeric>

namespace rowflow::detail {

SharedTable tabulate(const SampleFunction::Definition& define, SampleType type) {
  std::vector<float> samples(sample_max(type) + 1);
  std::iota(samples.begin(), samples.end(), 0.0F);
  std::vector<float> results(samples.size());
  define(Window(samples.data(), 0), results.data(), static_cast<int>(samples.size()));
  return type == SampleType::u8 ? share(std::vector<std::uint8_t>(results.begin(), results.end()))
                                : share(std::vector<std::uint16_t>(results.begin(), results.end()));
}

} // namespace rowflow::detail
