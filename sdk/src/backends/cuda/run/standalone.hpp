#pragma once

#include "backends/cuda/arrays/kernel.hpp"
#include "backends/engine.hpp"

namespace rowflow::detail::cuda {

/// The small kernel that follows a pass whose last step needs one. It makes tables of counts, links
/// edges or pixelates regions, and does not go over the frame.
class Sequel {
public:
  /// Nothing if the step needs none.
  static std::optional<std::string> source(const Step& step);

  /// For `steps[index]`, which must need one.
  Sequel(const Context& context, const Steps& steps, std::size_t index);

  [[nodiscard]] int compiles() const { return kernel_.compiles(); }

  /// `steps` have the frame's levels, and `output` is the pass's as the GPU addresses it. The
  /// context is current. Returns how many kernels it launched.
  int launch(const Steps& steps, const Job& job, const std::optional<ImageView>& output,
             std::uint8_t* workspace, CUstream stream) const;

private:
  [[nodiscard]] int pixelate(int block, const kernels::Regions& regions, const ImageView& frame,
                             CUstream stream) const;

  std::size_t index_;
  ArrayKernel kernel_;
};

} // namespace rowflow::detail::cuda
