#pragma once

#include "backends/cpu/rows/plane.hpp"
#include "graph/kinds.hpp"

namespace rowflow::detail::cpu {

/// `dropped_rows` is how many the crop takes away in all, since a stream has no height.
Plane cropped(const Plane& input, const Rect& rect, int dropped_rows);
Plane flipped(Context& context, const Plane& input, Orientation way);

/// One plane of the work's input, turned. `stored` is its shape.
Plane transposed(Context& context, int plane, const Plane& stored, Transpose turn);

/// The same rows for several readers, whose calls lie fewer than `slots` rows apart.
Plane remembered(Context& context, const Plane& input, int slots);

} // namespace rowflow::detail::cpu
