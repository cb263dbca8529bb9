#pragma once

// What all back ends agree on in an expression. The host includes this file too.

namespace rowflow::kernels {

/// Adding this and taking the floor rounds halves upward. With a half, the sum itself could round.
constexpr float kJustUnderHalf = 0.49999997F;
/// `last` keeps 0 for a smaller result, or it would sink into subnormal floats, which a CPU is slow
/// at.
constexpr float kLeastKept = 1e-30F;

} // namespace rowflow::kernels
