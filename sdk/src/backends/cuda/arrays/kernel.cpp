#include "backends/cuda/arrays/kernel.hpp"

#include "backends/cuda/cache/kernel_supply.hpp"

namespace rowflow::detail::cuda {

ArrayKernel::ArrayKernel(const Context& context, const std::string& source, int threads,
                         int most_shared_bytes, const Graph* chain)
    : driver_(&context.driver), threads_(threads) {
  const Cubins cubins = obtain_kernels({source}, context.gpu(), chain);
  compiles_ = cubins.compiled;
  const Context::Scope scope(context);
  module_ = context.make(driver_->load_module, driver_->unload_module, cubins.of.front().data());
  driver_->get_function(&function_, module_.get(), kStandaloneName);
  driver_->set_function_attribute(function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                  most_shared_bytes);
}

} // namespace rowflow::detail::cuda
