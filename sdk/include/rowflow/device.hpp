#pragma once

#include <rowflow/export.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace rowflow {

namespace detail {
struct Access;
}

enum class Backend : std::int32_t {
  automatic = 0, ///< The first that works of `cuda`, `cpu`, `reference`. Spelled `auto` in text.
  cuda = 1,
  reference = 2, ///< Plain scalar code: the definition of every result.
  cpu = 3,       ///< SIMD, on several threads.
};

inline constexpr int kMaxThreads = 1024;

ROWFLOW_API std::string_view to_string(Backend backend);
ROWFLOW_API Backend parse_backend(std::string_view name);

struct DeviceOptions {
  Backend backend = Backend::automatic;
  std::int32_t index = 0; ///< Which GPU.
  /// A `CUcontext` to work in, which must outlive the device and all that was made from it.
  /// Null means the primary context of GPU `index`, which the CUDA runtime uses too.
  void* cuda_context = nullptr;
  /// The most that each filter or stream of the `cpu` back end uses, the caller's included. 0 means
  /// one for each core that the process may use, and no number gets more. No result depends on it.
  std::int32_t threads = 0;
};

/// Where filters run and images are allocated. Any thread may use it, and what was made from it
/// may outlive it.
class ROWFLOW_API Device {
public:
  /// A back end asked for by name never falls back: it throws `ErrorCode::unavailable`.
  static Device open(Backend backend = Backend::automatic);
  static Device open(const DeviceOptions& options);

  Device(Device&& other) noexcept;
  Device& operator=(Device&& other) noexcept;
  ~Device();

  /// The back end in use; never `automatic`.
  [[nodiscard]] Backend backend() const;
  /// The GPU's name; for `cpu` such as "AVX2, 8 threads"; or "CPU".
  [[nodiscard]] const std::string& name() const;
  /// Why `automatic` did not choose `cuda`. Empty if it did, or if a back end was named.
  [[nodiscard]] const std::string& fallback_reason() const;

private:
  friend detail::Access;
  struct Impl;
  ROWFLOW_LOCAL explicit Device(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

/// One thing that `diagnose` looked at.
struct Finding {
  std::string subject;
  bool ok = true;
  std::string detail; ///< What was found and, if it is not ok, what to do about it.
};

/// Looks at the CUDA driver, the GPUs, NVRTC, the kernel cache and the C++ compiler. On a Jetson it
/// also filters frames in NVMM and in a dma-buf.
ROWFLOW_API std::vector<Finding> diagnose();

/// The library's version, such as "0.1.0".
ROWFLOW_API std::string_view version();

} // namespace rowflow
