#pragma once

#include "resources/user_function.hpp"

#include <string>
#include <string_view>

// The text around a user's file, which is the same for NVRTC and for the CPU's compiler.

namespace rowflow::detail {

/// What the compiler calls the file.
std::string alias_of(const UserFunction& function);

/// The file and a `RowflowCall` for it, in the namespace `space`. It follows
/// kernels/custom/interface.cuh. `samples` is the type of a window, in terms of `kRadius`.
std::string wrapped(const UserFunction& function, std::string_view space, std::string_view samples);

} // namespace rowflow::detail
