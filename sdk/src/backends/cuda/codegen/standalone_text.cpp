#include "backends/cuda/codegen/standalone_text.hpp"

#include "common/text.hpp"

namespace rowflow::detail::cuda {
namespace {

std::string kernel_source(std::string_view header, std::string_view more, std::string_view type) {
  return concat("#include \"", header, ".cuh\"\nusing namespace rowflow::kernels;\n", more,
                "using Kernel = ", type, ";\n", "extern \"C\" __global__ void\n",
                "__launch_bounds__(Kernel::kThreads, Kernel::kResidentBlocks)\n", kStandaloneName,
                "(const Kernel::Launch launch) {\n  Kernel::run(launch);\n}\n");
}

} // namespace

std::string array_kernel_source(std::string_view header, std::string_view type) {
  return kernel_source(concat("arrays/", header), "using namespace rowflow::kernels::arrays;\n",
                       type);
}

std::string standalone_source(std::string_view header, std::string_view type) {
  return kernel_source(concat("standalone/", header), "", type);
}

std::string transposition_source(int element_bytes) {
  return array_kernel_source("transpose", concat("Transpose<", element_bytes, '>'));
}

std::vector<int> element_sizes(Format format) {
  const auto bytes_in = [format](int plane) {
    return static_cast<int>(row_bytes({format, 1, 1}, plane));
  };
  const int first = bytes_in(0);
  const int last = bytes_in(plane_count(format) - 1);
  return first == last ? std::vector{first} : std::vector{first, last};
}

} // namespace rowflow::detail::cuda
