#pragma once

#include <string_view>
#include <vector>

// The files of kernels/, which the build embeds in the library.

namespace rowflow::detail::cuda {

struct KernelHeader {
  const char* name;
  const char* text;
};

std::vector<KernelHeader> kernel_headers();

/// Changes whenever any of them does.
std::string_view kernel_headers_digest();

} // namespace rowflow::detail::cuda
