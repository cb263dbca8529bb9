#pragma once

// Samples that stand for no reading. The host includes this file too.

namespace rowflow::kernels {

/// In a frame that has holes, NaN is one too.
template <class Sample> constexpr bool is_reading(Sample sample, Sample hole) {
  return sample < hole || sample > hole;
}

} // namespace rowflow::kernels
