#pragma once

#include "backends/cuda/driver/driver.hpp"

#include <rowflow/device.hpp>

#include <memory>
#include <string>
#include <type_traits>

namespace rowflow::detail::cuda {

inline constexpr int kOldestArchitecture = 70;

struct GpuInfo {
  std::string name;
  int architecture = 0; ///< The compute capability with no point, such as 87.
  int multiprocessors = 0;
  bool integrated = false;   ///< It shares the CPU's memory, as on a Jetson.
  int most_shared_bytes = 0; ///< That a block can ask for.
  /// It reads ordinary memory as fast as pinned, as Thor does. One that would fault each page over
  /// a bus does better with a copy.
  bool reads_pageable = false;
  int cuda_major = 0; ///< Of the newest CUDA that its driver runs.
};

/// Starts the driver and counts its GPUs. Throws `ErrorCode::unavailable` if it has none to offer.
int start_driver(const Driver& driver);

GpuInfo describe_gpu(const Driver& driver, CUdevice device);
/// Throws `ErrorCode::unavailable` if Rowflow's kernels cannot run on it.
void require_supported(const GpuInfo& gpu);

/// A driver handle that is released with its last copy.
template <class Handle> using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

/// The CUDA context that a device works in. Whatever is made in it keeps it alive.
class Context : public std::enable_shared_from_this<Context> {
public:
  Context(SymbolFinder find, const DeviceOptions& options);

  /// Makes the context current for its lifetime, and leaves the thread's own as it was.
  class Scope {
  public:
    explicit Scope(const Context& context);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

  private:
    const Driver& driver_;
  };

  /// A deleter that runs `release` in this context, on any thread. A context that cannot be entered
  /// has been destroyed, and with it all that was made in it.
  template <class Release> auto deleter(Release release) const {
    return [self = shared_from_this(), release](auto* handle) {
      if (self->driver.push_context.unchecked(self->handle_.get()) == CUDA_SUCCESS) {
        release(handle);
        CUcontext popped = nullptr;
        self->driver.pop_context.unchecked(&popped);
      }
    };
  }

  /// Calls `create(&handle, argument)` and owns the handle.
  template <class Handle, class Parameter, class Argument>
  Owned<Handle> make(const Call<Handle*, Parameter>& create, const Call<Handle>& destroy,
                     Argument argument) const {
    const Scope scope(*this);
    Handle handle = nullptr;
    create(&handle, argument);
    return Owned<Handle>(handle, deleter(destroy.unchecked));
  }

  /// The usual kind follows CUDA's default stream, so a plain `cudaMemcpy` before a run is safe.
  [[nodiscard]] Owned<CUstream> make_stream(CUstream_flags kind = CU_STREAM_DEFAULT) const {
    return make(driver.create_stream, driver.destroy_stream, kind);
  }

  [[nodiscard]] const GpuInfo& gpu() const { return gpu_; }

  const Driver driver;

private:
  Owned<CUcontext> handle_;
  GpuInfo gpu_;
};

} // namespace rowflow::detail::cuda
