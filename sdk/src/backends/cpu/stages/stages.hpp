#pragma once

#include "backends/cpu/rows/window.hpp"
#include "graph/node.hpp"

// The stages that see neighbours, mix channels or know their place. Only `applied` and `called` see
// to a blank border.

namespace rowflow::detail::cpu {

/// Any function of the samples, with its blank border. `shift_y` is the plane's subsampling.
Plane applied(Context& context, const Plane& input, const SampleFunction& function,
              int shift_y = 0);

/// `node` has a `UserCall`. Alpha comes out unspecified.
Plane called(Context& context, const Plane& input, const Node& node);

Plane convolved_densely(Context& context, const Plane& input, const WindowShape& shape,
                        const WeightedSum& mask);
Plane convolved_separably(Context& context, const Plane& input, const WindowShape& shape,
                          const WeightedSum& mask);
/// Nothing unless the mask is one for `Kernels::small_mask`.
std::optional<Plane> convolved_as_bytes(Context& context, const Plane& input,
                                        const WindowShape& shape, const WeightedSum& sum);

Plane ranked(Context& context, const Plane& input, const WindowShape& shape, Rank rank);
Plane ranked(Context& context, const Plane& input, const WindowShape& shape,
             const ShapedExtreme& extreme);

Plane smoothed_between_edges(Context& context, const Plane& input, const WindowShape& shape,
                             const Bilateral& filter);

/// With a choice, of the L2 gradient of 8-bit samples, it gives what that chooses.
Plane gradient(Context& context, const Plane& input, const WindowShape& shape, Gradient norm,
               std::optional<Choice> choice);

Plane luma(Context& context, const Plane& input, const Layout& layout, const ToGray& gray);

/// Sets the word `alarm` of the totals if a sample has a bit of `mask`.
Plane checked(Context& context, const Plane& input, std::uint32_t mask, std::size_t alarm);
Plane demosaiced(Context& context, const Plane& input, const Demosaic& demosaic);
/// `node` is a `ColorMix`.
Plane recolored(Context& context, const Plane& input, const Node& node);

Plane toned(Context& context, const Plane& input, const LookUp& look_up, const u8* tables);

/// Each row must be asked for once in a frame.
Plane followed(Context& context, const Plane& input, RunningAverage average, u8* state);

Plane flattened(Context& context, const Plane& input, const Layout& layout, const GainMap& field);
Plane graded(const Plane& input, const Layout& layout, const ColorLookUp& look_up);
Plane coloured(Context& context, const Plane& input, const ColorMap& map);

/// The chroma of `layout`, from U and V at the size of `luma`. The rows that `full(y)` gives have
/// room for one more sample, and outlast a call for the next row.
Plane averaged_chroma(Context& context, const Plane& luma, const Layout& layout,
                      std::function<std::array<u8*, 2>(Row y)> full);

/// The stages after it ask for luma up to `lead` rows before they ask for its chroma.
Planes converted(Context& context, const Planes& input, const Layout& layout,
                 const Convert& convert, int lead);

} // namespace rowflow::detail::cpu
