#pragma once

#include "backends/cuda/codegen/standalone_text.hpp"
#include "backends/cuda/driver/context.hpp"
#include "graph/graph.hpp"

#include <map>
#include <string>
#include <string_view>

namespace rowflow::detail::cuda {

/// A kernel that is no walk down rows, loaded.
class ArrayKernel {
public:
  /// `most_shared_bytes` is the most dynamic shared memory that a launch will ask for. `chain` is
  /// the one that needs the kernel, if any does, for the message if it is missing.
  ArrayKernel(const Context& context, const std::string& source, int threads,
              int most_shared_bytes = 0, const Graph* chain = nullptr);

  /// 1 if it had to be compiled, else 0.
  [[nodiscard]] int compiles() const { return compiles_; }

  /// The context must be current.
  template <class Launch>
  void queue(Launch launch, unsigned blocks, CUstream stream, unsigned shared_bytes = 0) const {
    void* parameters[] = {&launch};
    driver_->launch(function_, blocks, 1, 1, threads_, 1, 1, shared_bytes, stream, parameters,
                    nullptr);
  }

private:
  const Driver* driver_; ///< The module keeps it alive.
  Owned<CUmodule> module_;
  CUfunction function_ = nullptr;
  int threads_;
  int compiles_ = 0;
};

/// Kernels that are loaded at their first use.
class ArrayKernels {
public:
  explicit ArrayKernels(const Context& context) : context_(context) {}

  /// `type` must be a literal, since it is kept.
  const ArrayKernel& get(std::string_view header, std::string_view type, int threads,
                         int most_shared_bytes = 0) {
    if (const auto found = loaded_.find(type); found != loaded_.end()) {
      return found->second;
    }
    return loaded_
        .try_emplace(type, context_, array_kernel_source(header, type), threads, most_shared_bytes)
        .first->second;
  }

private:
  const Context& context_;
  std::map<std::string_view, ArrayKernel> loaded_;
};

} // namespace rowflow::detail::cuda
