#pragma once

#include "backends/cuda/driver/memory.hpp"
#include "graph/resampling.hpp"

namespace rowflow::detail::cuda {

/// What a kernel needs to resize or remap each plane, with its taps or its map on the device.
class Gathers {
public:
  Gathers(const Context& context, const Resample& resample);

  /// A hole, which is the fill, can change with an earlier stage's parameter.
  void set_fill(const Resample& resample) { main_.fill = resample.fill[0]; }
  /// Fills in the planes of a launch: that of the first channel, and then those of U and V.
  void lay(kernels::PlaneArguments* planes) const;

private:
  kernels::Gather plane(const Context& context, const Resample& resample, int index);

  template <class Item> const Item* keep(const Context& context, const std::vector<Item>& items);

  std::vector<Allocation> on_gpu_;
  kernels::Gather main_;
  kernels::Gather chroma_{};
};

} // namespace rowflow::detail::cuda
