#include "backends/cuda/arrays/inventory.hpp"

#include "backends/cuda/arrays/transposer.hpp"

namespace rowflow::detail::cuda {

std::set<std::string> kernels_of_array_functions() {
  std::set<std::string> sources;
  const auto add = [&](std::string_view header, const auto& types) {
    for (const std::string_view type : types) {
      sources.insert(array_kernel_source(header, type));
    }
  };
  add("sum", kSumKernels);
  add("sum", kDotKernels);
  add("compare", kCompareKernels);
  for (const auto& of_element : kCountKernels) {
    add("count", of_element);
  }
  sources.insert(array_kernel_source("bins", kClearKernel));
  add("bins", kDeliverKernels);
  for (const int element_bytes : {1, 2, 4, 8}) {
    sources.insert(transposition_source(element_bytes));
  }
  return sources;
}

} // namespace rowflow::detail::cuda
