#pragma once

#include "backends/cpu/rows/plane.hpp"
#include "graph/kinds.hpp"

namespace rowflow::detail::cpu {

/// The part of a pass's input that it reads.
struct Reading {
  Format format;
  int left; ///< On a chroma sample.
  int width;
  Row height;
  std::optional<Transpose> turn;   ///< Only of the whole input.
  const Resample* remap = nullptr; ///< The size is then that of its result.
};

/// The work's input, where it lies if it can be.
Planes source(Context& context, const Reading& reading);

/// Between U V and V U.
Plane swapped_pairs(Context& context, const Plane& pairs);

/// Where a row of a frame or of a stream's ring lies. `shift` is its plane's subsampling.
template <class Byte>
Byte* stored_row(const BasicImageView<Byte>& view, Row origin, int plane, int shift, Row y) {
  const int rows = subsampled(view.info.height, shift);
  const auto slot = static_cast<int>(y - (origin >> shift));
  return view.planes[plane].row(slot >= 0 && slot < rows ? slot : (slot % rows + rows) % rows);
}

} // namespace rowflow::detail::cpu
