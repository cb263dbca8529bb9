#pragma once

#include <rowflow/format.hpp>

#include <string>
#include <string_view>
#include <vector>

// The text of kernels that are no walk down rows. Each runs one class of kernels/.

namespace rowflow::detail::cuda {

inline constexpr const char* kStandaloneName = "rowflow_array";

/// `type` is a class in kernels/arrays/`header`.cuh.
std::string array_kernel_source(std::string_view header, std::string_view type);
/// The same for kernels/standalone.
std::string standalone_source(std::string_view header, std::string_view type);

std::string transposition_source(int element_bytes);
/// The bytes of a pixel in the first plane, and then in the others if that differs.
std::vector<int> element_sizes(Format format);

} // namespace rowflow::detail::cuda
