#include "backends/cuda/arrays/kernel.hpp"

#include "backends/cuda/cache/kernel_supply.hpp"
#include "common/text.hpp"

namespace rowflow::detail::cuda {
namespace {

constexpr const char* kEntryName = "rowflow_array";

std::string kernel_source(std::string_view header, std::string_view more, std::string_view type) {
  return concat("#include \"", header, ".cuh\"\nusing namespace rowflow::kernels;\n", more,
                "using Kernel = ", type, ";\n", "extern \"C\" __global__ void\n",
                "__launch_bounds__(Kernel::kThreads, Kernel::kResidentBlocks)\n", kEntryName,
                "(const Kernel::Launch launch) {\n  Kernel::run(launch);\n}\n");
}

} // namespace

std::string array_kernel_source(std::string_view header, std::string_view type) {
  return kernel_source(concat("arrays/", header), "using namespace rowflow::kernels::arrays;\n",
                       type);
}

std::string lone_kernel_source(std::string_view header, std::string_view type) {
  return kernel_source(header, "", type);
}

ArrayKernel::ArrayKernel(const Context& context, const std::string& source, int threads,
                         int most_shared_bytes, const Steps& chain)
    : driver_(&context.driver), threads_(threads) {
  const Cubins cubins = obtain_kernels({source}, context.gpu(), chain);
  compiles_ = cubins.compiled;
  const Context::Scope scope(context);
  module_ = context.make(driver_->load_module, driver_->unload_module, cubins.of.front().data());
  driver_->get_function(&function_, module_.get(), kEntryName);
  driver_->set_function_attribute(function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                  most_shared_bytes);
}

} // namespace rowflow::detail::cuda
