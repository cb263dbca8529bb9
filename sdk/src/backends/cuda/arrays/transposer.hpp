#pragma once

#include "backends/cuda/arrays/kernel.hpp"

#include <cstddef>
#include <cstdint>

namespace rowflow::detail::cuda {

/// Transposes arrays of one element size, at any alignment. It keeps nothing between calls.
class Transposer {
public:
  /// `element_bytes` is 1, 2, 3, 4, 6 or 8. `chain` is as for `ArrayKernel`.
  Transposer(const Context& context, int element_bytes, const Graph* chain = nullptr);

  /// Kernels that it compiled because the cache did not have them.
  [[nodiscard]] int compiles() const { return kernel_.compiles(); }

  /// Makes column x of the source row x of the sink, in one launch. Each pointer is to row 0, and
  /// `width` and `height` are the source's, from 1 up. A source that starts at its last row, with a
  /// negative pitch, gives a turn clockwise; such a sink gives one anticlockwise.
  /// The context must be current.
  void queue(const std::uint8_t* source, std::ptrdiff_t source_pitch, std::uint8_t* sink,
             std::ptrdiff_t sink_pitch, int width, int height, CUstream stream) const;

private:
  ArrayKernel kernel_;
  unsigned tile_columns_;
};

} // namespace rowflow::detail::cuda
