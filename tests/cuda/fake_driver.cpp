#include "cuda/fake_driver.hpp"

#include "backends/cuda/engine/engine.hpp"
#include "common/access.hpp"

#include <cstring>

namespace rowflow::test {
namespace {

FakeDriver* fake = nullptr;

enum class Needs { nothing, context };

/// Notes a call, and does its work unless it is the one to fail.
template <class Work> CUresult call(const char* name, Needs needs, Work work) {
  fake->calls_with_no_context += needs == Needs::context && fake->context_depth == 0 ? 1 : 0;
  fake->calls.emplace_back(name);
  if (fake->calls.size() - 1 == fake->failing_call) {
    return fake->fault;
  }
  work();
  return CUDA_SUCCESS;
}

CUresult call(const char* name) {
  return call(name, Needs::context, [] {});
}

template <class Handle> CUresult create(const char* name, Handle* handle, Needs needs) {
  static char addresses[1 << 16];
  static std::size_t used = 0;
  return call(name, needs, [&] {
    *handle = reinterpret_cast<Handle>(&addresses[used++ % sizeof addresses]);
    ++fake->live_handles;
  });
}

CUresult destroy(void* /*handle*/) {
  --fake->live_handles;
  return CUDA_SUCCESS;
}

template <class Address>
CUresult allocate(Address* address, std::size_t size, bool is_pinned, unsigned attachment) {
  return call("allocate", Needs::context, [&] {
    std::vector<std::uint8_t> bytes(size);
    std::uint8_t* start = bytes.data();
    *address = reinterpret_cast<Address>(start);
    fake->blocks[start] = {std::move(bytes), is_pinned, attachment};
  });
}

CUresult release(const std::uint8_t* start) {
  fake->blocks.erase(start);
  return CUDA_SUCCESS;
}

FakeDriver::Block* block_at(const std::uint8_t* byte) {
  for (auto& [start, block] : fake->blocks) {
    if (byte >= start && byte < start + block.bytes.size()) {
      return &block;
    }
  }
  return nullptr;
}

int attribute(CUdevice_attribute which) {
  return which == CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS     ? int{fake->reads_pageable}
         : which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 8
         : which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? 7
         : which == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT     ? 8
         : which == CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN ? 163 << 10
                                                                          : 1;
}

CUresult launch(CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                CUstream stream, void**, void**) {
  return call("launch", Needs::context, [&] {
    FakeDriver::Launch& record = fake->launches.emplace_back(FakeDriver::Launch{stream, {}});
    for (const auto& [start, block] : fake->blocks) {
      if (block.attachment == CU_MEM_ATTACH_SINGLE && block.stream == stream) {
        record.attached.insert(start);
      }
    }
  });
}

CUresult attach(CUstream stream, const std::uint8_t* start, std::size_t length, unsigned flags) {
  const auto found = fake->blocks.find(start);
  if (found == fake->blocks.end() || found->second.attachment == 0 || length != 0 ||
      (stream == nullptr && flags == CU_MEM_ATTACH_SINGLE)) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  return call("attach", Needs::context, [&] {
    found->second.attachment = flags;
    found->second.stream = stream;
  });
}

template <class Function> void* entry(Function function) {
  return reinterpret_cast<void*>(+function);
}

/// Device addresses are taken as pointers, which they are on every platform that CUDA runs on.
std::map<std::string, void*> entries() {
  using Bytes = const std::uint8_t*;
  constexpr Needs kNothing = Needs::nothing;
  constexpr Needs kContext = Needs::context;
  const auto describe_error = [](CUresult, const char** text) {
    *text = "a made-up fault";
    return CUDA_SUCCESS;
  };
  return {
      {"cuGetErrorString", entry(describe_error)},
      {"cuGetErrorName", entry(describe_error)},
      {"cuInit", entry([](unsigned) { return call("init", kNothing, [] {}); })},
      {"cuDriverGetVersion",
       entry([](int* out) { return call("version", kNothing, [&] { *out = fake->version; }); })},
      {"cuDeviceGetCount",
       entry([](int* out) { return call("count", kNothing, [&] { *out = fake->gpus; }); })},
      {"cuDeviceGet", entry([](CUdevice*, int) { return call("device", kNothing, [] {}); })},
      {"cuDeviceGetName", entry([](char* name, int size, CUdevice) {
         return call("name", kNothing, [&] { std::strncpy(name, "Fake Orin", size); });
       })},
      {"cuDeviceGetAttribute", entry([](int* out, CUdevice_attribute which, CUdevice) {
         return call("attribute", kNothing, [&] { *out = attribute(which); });
       })},
      {"cuDevicePrimaryCtxRetain",
       entry([](CUcontext* out, CUdevice) { return create("retain", out, kNothing); })},
      {"cuDevicePrimaryCtxRelease_v2", entry([](CUdevice) { return destroy(nullptr); })},
      {"cuCtxPushCurrent_v2", entry([](CUcontext) {
         if (fake->pushes++ == fake->failing_push) {
           return fake->fault;
         }
         ++fake->context_depth;
         return CUDA_SUCCESS;
       })},
      {"cuCtxPopCurrent_v2", entry([](CUcontext*) {
         --fake->context_depth;
         return CUDA_SUCCESS;
       })},
      {"cuCtxGetDevice", entry([](CUdevice*) { return call("context's device"); })},
      {"cuMemAlloc_v2",
       entry([](CUdeviceptr* out, std::size_t size) { return allocate(out, size, false, 0); })},
      {"cuMemAllocManaged", entry([](CUdeviceptr* out, std::size_t size, unsigned flags) {
         return allocate(out, size, false, flags);
       })},
      {"cuMemHostAlloc",
       entry([](void** out, std::size_t size, unsigned) { return allocate(out, size, true, 0); })},
      {"cuMemFree_v2", entry(release)},
      {"cuMemFreeHost", entry(release)},
      {"cuMemHostGetDevicePointer_v2", entry([](Bytes* out, Bytes byte, unsigned) {
         return block_at(byte) != nullptr && block_at(byte)->is_pinned
                    ? call("mapping", kContext, [&] { *out = byte; })
                    : CUDA_ERROR_INVALID_VALUE;
       })},
      {"cuMemGetAddressRange_v2", entry([](Bytes* start, std::size_t*, Bytes byte) {
         return call("range", kContext, [&] { *start = block_at(byte)->bytes.data(); });
       })},
      {"cuMemsetD8Async",
       entry([](CUdeviceptr, unsigned char, std::size_t, CUstream) { return call("fill"); })},
      {"cuMemcpy2DAsync_v2", entry([](const CUDA_MEMCPY2D*, CUstream) { return call("copy"); })},
      {"cuMemcpyHtoDAsync_v2",
       entry([](CUdeviceptr, const void*, std::size_t, CUstream) { return call("upload"); })},
      {"cuStreamCreate",
       entry([](CUstream* out, unsigned) { return create("stream", out, kContext); })},
      {"cuStreamDestroy_v2", entry(destroy)},
      {"cuStreamQuery", entry([](CUstream) { return call("query stream"); })},
      {"cuStreamSynchronize", entry([](CUstream) { return call("wait for stream"); })},
      {"cuStreamWaitEvent", entry([](CUstream, CUevent, unsigned) { return call("queue wait"); })},
      {"cuStreamIsCapturing",
       entry([](CUstream, CUstreamCaptureStatus*) { return call("capturing"); })},
      {"cuStreamAttachMemAsync", entry(attach)},
      {"cuEventCreate",
       entry([](CUevent* out, unsigned) { return create("event", out, kContext); })},
      {"cuEventDestroy_v2", entry(destroy)},
      {"cuEventRecord", entry([](CUevent, CUstream) { return call("record"); })},
      {"cuEventQuery", entry([](CUevent) { return call("query"); })},
      {"cuEventSynchronize", entry([](CUevent) { return call("wait for event"); })},
      {"cuModuleLoadData",
       entry([](CUmodule* out, const void*) { return create("module", out, kContext); })},
      {"cuModuleUnload", entry(destroy)},
      {"cuModuleGetFunction",
       entry([](CUfunction*, CUmodule, const char*) { return call("function"); })},
      {"cuFuncSetAttribute",
       entry([](CUfunction, CUfunction_attribute, int) { return call("function attribute"); })},
      {"cuOccupancyMaxActiveBlocksPerMultiprocessor",
       entry([](int* out, CUfunction, int, std::size_t) {
         return call("occupancy", kContext, [&] { *out = 4; });
       })},
      {"cuLaunchKernel", entry(launch)},
  };
}

/// The start of a CUeglFrame. The rest stays zero, which makes its planes arrays.
struct EglFrameStart {
  void* planes[3];
  unsigned width, height, depth, pitch, plane_count;
};

std::map<std::string, void*> import_entries() {
  constexpr Needs kContext = Needs::context;
  constexpr unsigned kSide = FakeDriver::kSide;
  const auto create_from = [](void** out, const void*) { return create("import", out, kContext); };
  return {
      {"cuMemHostRegister_v2",
       entry([](void* bytes, std::size_t, unsigned) { return create("pin", &bytes, kContext); })},
      {"cuMemHostUnregister", entry(destroy)},
      {"cuGraphicsEGLRegisterImage",
       entry([](void** out, void*, unsigned) { return create("register", out, kContext); })},
      {"cuGraphicsUnregisterResource", entry(destroy)},
      {"cuGraphicsResourceGetMappedEglFrame",
       entry([](EglFrameStart* out, void* resource, unsigned, unsigned) {
         return call("frame", kContext, [&] { *out = {{resource}, kSide, kSide, 1, 0, 1}; });
       })},
      {"cuArray3DGetDescriptor_v2", entry([](CUDA_ARRAY3D_DESCRIPTOR* out, CUarray) {
         return call("shape", kContext,
                     [&] { *out = {kSide, kSide, 0, CU_AD_FORMAT_UNSIGNED_INT8, 1, 0}; });
       })},
      {"cuSurfObjectCreate", entry([](CUsurfObject* out, const CUDA_RESOURCE_DESC*) {
         return create("surface", out, kContext);
       })},
      {"cuSurfObjectDestroy", entry([](CUsurfObject) { return destroy(nullptr); })},
      {"cuImportExternalMemory", entry(create_from)},
      {"cuDestroyExternalMemory", entry(destroy)},
      {"cuExternalMemoryGetMappedBuffer",
       entry([](CUdeviceptr* out, CUexternalMemory, const CUDA_EXTERNAL_MEMORY_BUFFER_DESC* part) {
         return allocate(out, part->size, false, 0);
       })},
  };
}

detail::cuda::SymbolFinder fake_symbols() {
  std::map<std::string, void*> table = entries();
  table.merge(import_entries());
  return [table](const char* symbol) { return table.at(symbol); };
}

} // namespace

FakeDriver::FakeDriver() { fake = this; }
FakeDriver::~FakeDriver() { fake = nullptr; }

Device FakeDriver::open(const DeviceOptions& options) {
  std::string why_not;
  if (auto engine = detail::cuda::try_open_engine(fake_symbols(), options, why_not)) {
    return detail::Access::device(std::move(engine));
  }
  throw Error(ErrorCode::unavailable, why_not);
}

std::string FakeDriver::why_not_open() {
  std::string why_not;
  return detail::cuda::try_open_engine(fake_symbols(), {}, why_not) ? "" : why_not;
}

std::vector<Finding> FakeDriver::diagnose() {
  return detail::cuda::diagnose_driver(fake_symbols());
}

} // namespace rowflow::test
