#pragma once

#include "backends/cuda/budget.hpp"
#include "graph/graph.hpp"

#include <vector>

namespace rowflow::detail {

/// Then the next pass can read this one's input, and no frame is written between them.
bool only_measures(const Pass& pass);

/// Whether `step` is a resize or a remap that can do the pass's work as it reads: a lone `gray`.
bool gathers_through(const Pass& pass, const Step& step);

/// The step that is the pass's source, if that resizes or remaps. Else null.
const Step* gather_in(const Pass& pass);

/// If not, the next pass reads this one's input, or else only the workspace.
bool writes_frame(const Pass& pass);

/// Their arguments must fit in the 4 KiB that a launch takes. A few steps count as more than one.
inline constexpr std::size_t kMaxSteps = 56;

/// As few passes as the GPU's registers, shared memory and halos allow.
std::vector<Pass> split_into_passes(const Steps& steps, std::size_t most_steps = kMaxSteps);

} // namespace rowflow::detail
