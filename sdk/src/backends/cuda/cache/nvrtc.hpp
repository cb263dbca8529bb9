#pragma once

#include "backends/cuda/cache/nvrtc_library.hpp"

#include <memory>
#include <string>
#include <vector>

namespace rowflow::detail::cuda {

/// The driver's major version of CUDA. It loads machine code from no newer NVRTC.
int newest_usable_major();

std::vector<std::string> compile_options(int architecture);

struct NvrtcCalls;

/// NVRTC, for a driver that need not be this machine's. It needs no GPU, and any thread may call
/// it.
class Compiler {
public:
  /// With the library of `try_load_nvrtc`. Throws `ErrorCode::unavailable` if there is none.
  explicit Compiler(int driver_major);

  /// Such as 12060 for 12.6.
  [[nodiscard]] int version() const { return version_; }
  /// Such as "13.0 (libnvrtc.so.13)".
  [[nodiscard]] std::string describe() const;

  /// Throws likewise unless it can compile for that driver and for `architecture`, which is the
  /// compute capability with no point, such as 87.
  void require_support(int architecture) const;

  /// Machine code for source that may include the files of kernels/.
  [[nodiscard]] std::string compile(const std::string& source, int architecture,
                                    const std::vector<std::string>& more_options = {}) const;

private:
  int driver_major_;
  std::shared_ptr<const NvrtcCalls> api_;
  int version_ = 0;
};

/// Compiles for this machine's driver.
std::string compile_cubin(const std::string& source, int architecture,
                          const std::vector<std::string>& more_options = {});

} // namespace rowflow::detail::cuda
