#pragma once

#include "backends/cpu/rows/window.hpp"
#include "graph/graph.hpp"

// The stages that see neighbours, mix channels or know their place. A blank border is the caller's
// business.

namespace rowflow::detail::cpu {

Plane convolved_densely(Context& context, const Plane& input, const WindowShape& shape,
                        const WeightedSum& mask);
Plane convolved_separably(Context& context, const Plane& input, const WindowShape& shape,
                          const WeightedSum& mask);
/// Nothing unless the mask is one for `Kernels::small_mask`.
std::optional<Plane> convolved_as_bytes(Context& context, const Plane& input,
                                        const WindowShape& shape, const WeightedSum& sum);

Plane ranked(Context& context, const Plane& input, const WindowShape& shape, Rank rank);

/// With a choice, of the L2 gradient of 8-bit samples, it gives what that chooses.
Plane gradient(Context& context, const Plane& input, const WindowShape& shape, Gradient norm,
               std::optional<Choice> choice);

Plane luma(Context& context, const Plane& input, const Layout& layout, const GrayOperation& gray);

Plane demosaiced(Context& context, const Plane& input, const DemosaicOperation& operation);
/// `step` is a `RecolorOperation`'s.
Plane recolored(Context& context, const Plane& input, const Step& step);

/// `step` is a `ToneOperation`'s.
Plane toned(Context& context, const Plane& input, const Step& step);
/// `step` is a `MotionOperation`'s. Each row must be asked for once in a frame.
Plane followed(Context& context, const Plane& input, const Step& step);
Plane flattened(Context& context, const Plane& input, const Layout& layout,
                const FlatFieldOperation& field);
Plane coloured(Context& context, const Plane& input, const PaletteOperation& palette);

/// The stages after it ask for luma up to `lead` rows before they ask for its chroma.
Planes converted(Context& context, const Planes& input, const Layout& layout,
                 const ConvertOperation& operation, int lead);

} // namespace rowflow::detail::cpu
