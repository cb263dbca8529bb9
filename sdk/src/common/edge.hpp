#pragma once

#include <rowflow/error.hpp>

namespace rowflow::detail {

/// The edge of both libraries. Throws the exception in hand again, as `ErrorCode::out_of_memory` if
/// it is the standard library's way to say so. Each public function that can allocate, if only for
/// the message of a refusal, is a function-try-block whose handler calls this.
[[noreturn]] ROWFLOW_API void rethrow_at_edge();

} // namespace rowflow::detail
