#pragma once

#include "common/arithmetic.hpp"
#include "common/text.hpp"
#include "graph/sample_function.hpp"

#include <cstdint>
#include <string>
#include <vector>

// A kernel's text only names templates of kernels/. It is made of numbers and of our own names, and
// never of a user's text.

namespace rowflow::detail::cuda {

/// A template with its constants, and the values that it takes as kernel arguments.
struct DeviceStage {
  std::string_view header; ///< In kernels/stages, with no extension.
  std::string type;
  std::vector<std::uint32_t> parameters{};
  SharedTable table{}; ///< If it has one, its first two parameters are the address.
};

/// Such as `Name<1, true>`.
template <class... Constants>
std::string instantiate(std::string_view name, const Constants&... constants) {
  return concat(name, '<', join(std::vector<std::string>{concat(constants)...}, ", "), '>');
}

/// The kernels' name for a sample type.
inline std::string_view device_name(SampleType type) {
  return type == SampleType::u8 ? "u8" : type == SampleType::u16 ? "u16" : "float";
}

} // namespace rowflow::detail::cuda
