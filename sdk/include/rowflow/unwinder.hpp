#pragma once

#include <rowflow/export.hpp>

// Nothing here is for callers to use.

namespace rowflow::detail {

/// Binds the program or library that holds `address`, and the C++ libraries that it needs, to the
/// unwinder that the C++ runtime uses. Returns whether it found that unwinder.
ROWFLOW_API bool bind_unwinder(const void* address) noexcept;

/// Each library that an `Error` can pass through has a copy of its own, set as it is loaded.
ROWFLOW_LOCAL inline const bool is_unwinder_bound = bind_unwinder(&is_unwinder_bound);

} // namespace rowflow::detail
