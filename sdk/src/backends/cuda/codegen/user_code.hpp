#pragma once

#include "graph/node.hpp"

#include <string>
#include <string_view>

// A `custom` stage's file as a part of a kernel's text. Its name is no part of that.

namespace rowflow::detail::cuda {

/// The file and the `Call` of kernels/custom/stage.cuh, in a namespace named `space`. It must come
/// before every header of ours.
std::string user_code(const Node& node, std::string_view space, int lane_pixels);

/// For an error that came of compiling the kernels of `nodes`. If a user's file is at fault, it
/// throws what the compiler said of that file alone, and else `error`.
[[noreturn]] void blame_user_code(const Error& error, const std::vector<Node>& nodes);

} // namespace rowflow::detail::cuda
