#include "backends/cpu/stages/expression.hpp"

#include "common/text.hpp"

namespace rowflow::detail::cpu {

Planes evaluated(Context& /*context*/, const Node& node,
                 const std::vector<ExpressionInput>& /*inputs*/, u8* /*state*/, int /*lead*/) {
  fail(ErrorCode::unavailable, node.stage, " does not run on the cpu back end yet");
}

} // namespace rowflow::detail::cpu
