#pragma once

#include <cuda.h>

#include <cstddef>
#include <functional>
#include <string>

namespace rowflow::detail::cuda {

/// The address of one of the driver's symbols. Tests give their own, to stand in for a GPU.
using SymbolFinder = std::function<void*(const char* symbol)>;

/// libcuda, or the library that ROWFLOW_CUDA_DRIVER names. Empty if there is none, and `why_not`
/// then has the cause and the cure.
SymbolFinder try_installed_driver(std::string& why_not);
/// Throws `ErrorCode::unavailable` instead.
SymbolFinder installed_driver();

[[noreturn]] void throw_driver_error(const SymbolFinder& find, const char* symbol, CUresult status);

/// One entry point of the driver. Calling it throws if it fails.
template <class... Arguments> class Call {
public:
  /// `find` must outlive the call.
  Call(const SymbolFinder& find, const char* symbol)
      : unchecked(reinterpret_cast<CUresult (*)(Arguments...)>(find(symbol))), find_(find),
        symbol_(symbol) {}

  void operator()(Arguments... arguments) const { check(unchecked(arguments...)); }

  void check(CUresult status) const {
    if (status != CUDA_SUCCESS) {
      throw_driver_error(find_, symbol_, status);
    }
  }

  /// For cleaning up, and for calls whose failure is an answer.
  CUresult (*const unchecked)(Arguments...);

private:
  const SymbolFinder& find_;
  const char* symbol_;
};

/// The driver calls that Rowflow makes. Symbols and signatures are spelled out as CUDA 11.4 has
/// them, because newer headers map the plain names to symbols that older drivers lack.
class Driver {
  SymbolFinder find_;

public:
  explicit Driver(SymbolFinder find) : find_(std::move(find)) {}
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;

  /// A call that only some platforms or some frames need, looked up when it is wanted.
  template <class... Arguments> Call<Arguments...> bind(const char* symbol) const {
    return {find_, symbol};
  }

  Call<unsigned> init{find_, "cuInit"};
  Call<int*> get_version{find_, "cuDriverGetVersion"};
  Call<int*> count_devices{find_, "cuDeviceGetCount"};
  Call<CUdevice*, int> get_device{find_, "cuDeviceGet"};
  Call<char*, int, CUdevice> get_name{find_, "cuDeviceGetName"};
  Call<int*, CUdevice_attribute, CUdevice> get_attribute{find_, "cuDeviceGetAttribute"};

  Call<CUcontext*, CUdevice> retain_context{find_, "cuDevicePrimaryCtxRetain"};
  Call<CUdevice> release_context{find_, "cuDevicePrimaryCtxRelease_v2"};
  Call<CUcontext> push_context{find_, "cuCtxPushCurrent_v2"};
  Call<CUcontext*> pop_context{find_, "cuCtxPopCurrent_v2"};
  Call<CUdevice*> get_context_device{find_, "cuCtxGetDevice"};

  Call<CUdeviceptr*, std::size_t> allocate_device{find_, "cuMemAlloc_v2"};
  Call<CUdeviceptr*, std::size_t, unsigned> allocate_managed{find_, "cuMemAllocManaged"};
  Call<CUdeviceptr> free_device{find_, "cuMemFree_v2"};
  Call<void**, std::size_t, unsigned> allocate_pinned{find_, "cuMemHostAlloc"};
  Call<void*> free_pinned{find_, "cuMemFreeHost"};
  Call<CUdeviceptr*, void*, unsigned> get_mapping{find_, "cuMemHostGetDevicePointer_v2"};
  Call<CUdeviceptr*, std::size_t*, CUdeviceptr> get_allocation{find_, "cuMemGetAddressRange_v2"};
  Call<CUdeviceptr, unsigned char, std::size_t, CUstream> fill{find_, "cuMemsetD8Async"};
  Call<const CUDA_MEMCPY2D*, CUstream> copy_rows{find_, "cuMemcpy2DAsync_v2"};

  Call<CUstream*, unsigned> create_stream{find_, "cuStreamCreate"};
  Call<CUstream> destroy_stream{find_, "cuStreamDestroy_v2"};
  Call<CUstream> query_stream{find_, "cuStreamQuery"};
  Call<CUstream> wait_for_stream{find_, "cuStreamSynchronize"};
  Call<CUstream, CUevent, unsigned> queue_wait{find_, "cuStreamWaitEvent"};
  Call<CUstream, CUstreamCaptureStatus*> get_capture{find_, "cuStreamIsCapturing"};
  Call<CUstream, CUdeviceptr, std::size_t, unsigned> attach{find_, "cuStreamAttachMemAsync"};

  Call<CUevent*, unsigned> create_event{find_, "cuEventCreate"};
  Call<CUevent> destroy_event{find_, "cuEventDestroy_v2"};
  Call<CUevent, CUstream> record_event{find_, "cuEventRecord"};
  Call<CUevent> query_event{find_, "cuEventQuery"};
  Call<CUevent> wait_for_event{find_, "cuEventSynchronize"};

  Call<CUmodule*, const void*> load_module{find_, "cuModuleLoadData"};
  Call<CUmodule> unload_module{find_, "cuModuleUnload"};
  Call<CUfunction*, CUmodule, const char*> get_function{find_, "cuModuleGetFunction"};
  Call<CUfunction, CUfunction_attribute, int> set_function_attribute{find_, "cuFuncSetAttribute"};
  Call<int*, CUfunction, int, std::size_t> count_resident_blocks{
      find_, "cuOccupancyMaxActiveBlocksPerMultiprocessor"};
  Call<CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, CUstream,
       void**, void**>
      launch{find_, "cuLaunchKernel"};
};

/// The newest CUDA that a driver runs, such as 12060 for 12.6.
int cuda_version(const Driver& driver);
/// Such as "12.6".
std::string version_text(int version);

} // namespace rowflow::detail::cuda
