#include "backends/cuda/run/pass_kernel.hpp"

namespace rowflow::detail::cuda {

PassKernel::PassKernel(const Context& context, const Program& program, const std::string& cubin)
    : module(context.make(context.driver.load_module, context.driver.unload_module, cubin.data())) {
  const Driver& driver = context.driver;
  const Context::Scope scope(context);
  driver.get_function(&function, module.get(), kKernelName);
  driver.set_function_attribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                program.shared_bytes());
  driver.count_resident_blocks(&resident_blocks, function,
                               program.block_warps * kernels::kWarpLanes, program.shared_bytes());
}

} // namespace rowflow::detail::cuda
