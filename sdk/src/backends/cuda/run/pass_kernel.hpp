#pragma once

#include "backends/cuda/codegen/program.hpp"
#include "backends/cuda/driver/context.hpp"

namespace rowflow::detail::cuda {

/// One of a program's kernels, loaded.
struct PassKernel {
  PassKernel() = default;
  PassKernel(const Context& context, const Program& program, const std::string& cubin);

  Owned<CUmodule> module;
  CUfunction function = nullptr;
  int resident_blocks = 0; ///< How many one multiprocessor holds at once.
};

} // namespace rowflow::detail::cuda
