#pragma once

#include <rowflow/chain.hpp>
#include <rowflow/export.hpp>
#include <rowflow/format.hpp>

#include <cstdint>
#include <string>

namespace rowflow {

struct CompileOptions {
  std::int32_t architecture = 0; ///< Required: the GPU's compute capability, such as 87 for Orin.
  /// The major version of CUDA that the target's driver runs, such as 12. No newer NVRTC is used.
  /// 0 takes the newest NVRTC that is found.
  std::int32_t cuda_major = 0;
  /// The input's size, or both 0 for every size. It is required if `crop`, `remap`, `undistort`,
  /// `profile` or a `region` comes before any `resize`.
  std::int32_t width = 0;
  std::int32_t height = 0;
  bool array_functions = false; ///< Also makes the kernels of `Arrays`.
};

struct CompileReport {
  std::int32_t kernels = 0;    ///< That the chain can need.
  std::int32_t compiled = 0;   ///< Those of them that the folder lacked.
  std::int32_t cuda_major = 0; ///< They load on a driver of this CUDA, or of a newer one.
};

/// Adds to `folder` every kernel that a `Filter` or a `RowStream` can need for this chain and input
/// format, with any memory, colour matrix and range. It needs NVRTC, but no GPU and no driver.
/// Where ROWFLOW_KERNEL_DIR names the folder, this version of Rowflow then needs no NVRTC for them.
ROWFLOW_API CompileReport compile_kernels(const Chain& chain, Format input,
                                          const std::string& folder, const CompileOptions& options);

} // namespace rowflow
