// Makes a discrete GPU's driver answer as a Tegra's. The SDK loads it through ROWFLOW_CUDA_DRIVER.

#include "stand_ins/board.hpp"

#include <map>
#include <memory>
#include <mutex>

using stand_in::board;
using stand_in::Image;
using stand_in::PinnedFile;

namespace {

std::mutex mutex;
/// Each imported dma-buf by its address, and whether that has been handed out and not freed.
std::map<CUdeviceptr, bool> is_mapped;

CUdeviceptr address_of(CUexternalMemory memory) {
  return reinterpret_cast<CUdeviceptr>(reinterpret_cast<PinnedFile*>(memory)->data());
}

template <class Function, class... Arguments>
CUresult unless_faulty(Function function, Arguments... arguments) {
  return board().fault != CUDA_SUCCESS ? board().fault.load() : function(arguments...);
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute which, CUdevice device) {
  if (!board().is_discrete && (which == CU_DEVICE_ATTRIBUTE_INTEGRATED ||
                               which == CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS)) {
    *value = which == CU_DEVICE_ATTRIBUTE_INTEGRATED ? 1 : 0;
    return CUDA_SUCCESS;
  }
  return REAL(cuDeviceGetAttribute)(value, which, device);
}

CUresult cuGraphicsEGLRegisterImage(CUgraphicsResource* resource, EGLImageKHR image,
                                    unsigned flags) {
  stand_in::expect(flags == 0, "an EGLImage is registered with no flags");
  ++static_cast<Image*>(image)->registrations;
  ++board().registrations;
  ++board().registrations_made;
  *resource = static_cast<CUgraphicsResource>(image);
  return CUDA_SUCCESS;
}

CUresult cuGraphicsResourceGetMappedEglFrame(CUeglFrame* frame, CUgraphicsResource resource,
                                             unsigned /*index*/, unsigned /*level*/) {
  *frame = reinterpret_cast<Image*>(resource)->frame;
  return CUDA_SUCCESS;
}

CUresult cuGraphicsUnregisterResource(CUgraphicsResource resource) {
  --reinterpret_cast<Image*>(resource)->registrations;
  --board().registrations;
  return CUDA_SUCCESS;
}

CUresult cuImportExternalMemory(CUexternalMemory* memory,
                                const CUDA_EXTERNAL_MEMORY_HANDLE_DESC* handle) {
  constexpr int kDmabuf = 9;
  if (!board().cuda_imports_dmabuf || static_cast<int>(handle->type) != kDmabuf) {
    return CUDA_ERROR_NOT_SUPPORTED;
  }
  *memory =
      reinterpret_cast<CUexternalMemory>(std::make_unique<PinnedFile>(handle->handle.fd).release());
  ++board().registrations;
  ++board().registrations_made;
  return CUDA_SUCCESS;
}

CUresult cuExternalMemoryGetMappedBuffer(CUdeviceptr* address, CUexternalMemory memory,
                                         const CUDA_EXTERNAL_MEMORY_BUFFER_DESC* part) {
  const std::lock_guard lock(mutex);
  is_mapped[address_of(memory)] = true;
  *address = address_of(memory) + part->offset;
  return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address) {
  const std::lock_guard lock(mutex);
  if (const auto found = is_mapped.find(address); found != is_mapped.end()) {
    found->second = false;
    return CUDA_SUCCESS;
  }
  return REAL(cuMemFree)(address);
}

CUresult cuDestroyExternalMemory(CUexternalMemory memory) {
  const std::lock_guard lock(mutex);
  stand_in::expect(!is_mapped[address_of(memory)], "a mapped buffer is freed before its memory");
  is_mapped.erase(address_of(memory));
  delete reinterpret_cast<PinnedFile*>(memory);
  --board().registrations;
  return CUDA_SUCCESS;
}

CUresult cuMemHostRegister(void* bytes, size_t size, unsigned flags) {
  return board().pins ? unless_faulty(REAL(cuMemHostRegister), bytes, size, flags)
                      : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemHostAlloc(void** bytes, size_t size, unsigned flags) {
  return unless_faulty(REAL(cuMemHostAlloc), bytes, size, flags);
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return unless_faulty(REAL(cuModuleLoadData), module, image);
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void** parameters, void** extra) {
  return unless_faulty(REAL(cuLaunchKernel), function, grid_x, grid_y, grid_z, block_x, block_y,
                       block_z, shared_bytes, stream, parameters, extra);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
