#pragma once

#include "backends/cuda/arrays/transposer.hpp"
#include "graph/graph.hpp"

#include <rowflow/image.hpp>

#include <vector>

namespace rowflow::detail::cuda {

/// Queues a step that transposes a frame or gives it a quarter turn. No walk down rows can do that,
/// so it is a pass of its own, with a launch for each plane.
class Transposition {
public:
  /// `chain` is all the steps, for the message if a kernel is missing.
  Transposition(const Context& context, const Step& step, const Steps& chain);

  /// The kernels that it loads.
  static std::vector<std::string> sources(const Step& step);

  [[nodiscard]] int compiles() const;

  /// The views are as the GPU addresses them, and the context is current.
  void launch(const ConstImageView& input, const ImageView& output, CUstream stream) const;

private:
  TransposeOperation operation_;
  std::vector<Transposer> transposers_; ///< For the first plane, and for the others if they differ.
};

} // namespace rowflow::detail::cuda
