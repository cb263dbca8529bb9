#include "backends/cuda/driver/memory.hpp"

#include "backends/cuda/driver/array_plane.hpp"
#include "common/text.hpp"
#include "image/views.hpp"

namespace rowflow::detail::cuda {
namespace {

std::uint8_t* as_pointer(CUdeviceptr address) {
  return reinterpret_cast<std::uint8_t*>(address); // NOLINT(performance-no-int-to-ptr)
}

/// Attachment covers a whole allocation, and is asked for by its start.
CUdeviceptr allocation_start(const Driver& driver, const void* bytes) {
  CUdeviceptr start = 0;
  std::size_t size = 0;
  driver.get_allocation(&start, &size, device_address(bytes));
  return start;
}

void attach(const Driver& driver, CUdeviceptr start, CUstream stream) {
  // CUDA attaches nothing to its legacy default stream alone.
  const bool is_legacy = stream == nullptr || stream == CU_STREAM_LEGACY;
  driver.attach(stream, start, 0, is_legacy ? CU_MEM_ATTACH_GLOBAL : CU_MEM_ATTACH_SINGLE);
}

void attach_if_managed(const Driver& driver, const ConstImageView& view, CUstream stream) {
  CUdeviceptr previous = 0;
  for (int plane = 0; view.memory == Memory::managed && plane < plane_count(view.info.format);
       ++plane) {
    const CUdeviceptr start = allocation_start(driver, view.planes.at(plane).data);
    if (start != previous) {
      attach(driver, start, stream);
    }
    previous = start;
  }
}

/// Null if kernels cannot address it.
std::uint8_t* address_on_gpu(const Context& context, const std::uint8_t* bytes, Memory memory) {
  if (memory == Memory::array || (memory == Memory::host && !context.gpu().reads_pageable)) {
    return nullptr;
  }
  return memory == Memory::mapped ? mapped_address(context.driver, bytes)
                                  : const_cast<std::uint8_t*>(bytes);
}

CUmemorytype type_for_copy(Memory memory) {
  return is_on_host(memory) ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_UNIFIED;
}

Allocation allocate_in_driver(const Context& context, std::size_t size, Memory memory) {
  const Driver& driver = context.driver;
  const Context::Scope scope(context);
  if (memory == Memory::mapped) {
    void* bytes = nullptr;
    driver.allocate_pinned(&bytes, size, CU_MEMHOSTALLOC_DEVICEMAP | CU_MEMHOSTALLOC_PORTABLE);
    return {{static_cast<std::uint8_t*>(bytes), context.deleter(driver.free_pinned.unchecked)},
            memory};
  }
  CUdeviceptr address = 0;
  if (memory == Memory::managed) {
    // It starts as the CPU's, so that kernels elsewhere do not lock the CPU out of it.
    driver.allocate_managed(&address, size, CU_MEM_ATTACH_HOST);
  } else {
    driver.allocate_device(&address, size);
  }
  return own_device_memory(context, address, memory);
}

} // namespace

Allocation own_device_memory(const Context& context, CUdeviceptr address, Memory memory) {
  const auto release = [free = context.driver.free_device.unchecked](std::uint8_t* bytes) {
    free(device_address(bytes));
  };
  return {{as_pointer(address), context.deleter(release)}, memory};
}

Allocation allocate(const Context& context, std::size_t size, Memory memory) {
  if (memory == Memory::host) {
    return allocate_host(size);
  }
  const std::string_view kind = to_string(memory);
  try {
    return allocate_in_driver(context, size, memory);
  } catch (const Error& error) {
    fail(error.code(), "cannot allocate ", size, " bytes of ", kind, " memory: ", error.what());
  }
}

OwnFrame::OwnFrame(const Context& context, const ImageInfo& info, Memory memory)
    : allocation(allocate(context, storage_bytes(info), memory)),
      view(lay_out(info, memory, allocation.bytes.get())) {}

std::uint8_t* mapped_address(const Driver& driver, const void* bytes) {
  CUdeviceptr address = 0;
  const CUresult status = driver.get_mapping.unchecked(&address, const_cast<void*>(bytes), 0);
  if (status == CUDA_ERROR_INVALID_VALUE) {
    return nullptr;
  }
  driver.get_mapping.check(status);
  return as_pointer(address);
}

std::optional<ImageView> reach(const Context& context, const ConstImageView& view,
                               CUstream stream) {
  attach_if_managed(context.driver, view, stream);
  ImageView reached{view.info, view.memory, {}};
  for (int index = 0; index < plane_count(view.info.format); ++index) {
    const auto& plane = view.planes.at(index);
    std::uint8_t* data = address_on_gpu(context, plane.data, view.memory);
    if (data == nullptr) {
      return std::nullopt;
    }
    reached.planes.at(index) = {data, plane.pitch};
  }
  return reached;
}

std::uint8_t* reach(const Context& context, std::uint8_t* bytes, Memory memory, CUstream stream) {
  const Driver& driver = context.driver;
  if (memory == Memory::managed) {
    attach(driver, allocation_start(driver, bytes), stream);
  }
  return address_on_gpu(context, bytes, memory);
}

void queue_copy(const Driver& driver, const ConstImageView& from, const ImageView& to,
                CUstream stream) {
  attach_if_managed(driver, from, stream);
  attach_if_managed(driver, to, stream);
  for (int plane = 0; plane < plane_count(from.info.format); ++plane) {
    CUDA_MEMCPY2D rows{};
    rows.srcMemoryType = type_for_copy(from.memory);
    rows.srcHost = from.planes.at(plane).data;
    rows.srcDevice = device_address(rows.srcHost);
    rows.srcPitch = from.planes.at(plane).pitch;
    if (from.memory == Memory::array) {
      rows.srcMemoryType = CU_MEMORYTYPE_ARRAY;
      rows.srcArray = array_plane(from, plane).array;
    }
    rows.dstMemoryType = type_for_copy(to.memory);
    rows.dstHost = to.planes.at(plane).data;
    rows.dstDevice = device_address(rows.dstHost);
    rows.dstPitch = to.planes.at(plane).pitch;
    rows.WidthInBytes = row_bytes(from.info, plane);
    rows.Height = plane_height(from.info, plane);
    driver.copy_rows(&rows, stream);
  }
}

void copy_now(const Driver& driver, const ConstImageView& from, const ImageView& to,
              CUstream stream) {
  if (cpu_can_touch(from.memory) && cpu_can_touch(to.memory)) {
    copy_on_cpu(from, to);
    return;
  }
  queue_copy(driver, from, to, stream);
  driver.wait_for_stream(stream);
}

} // namespace rowflow::detail::cuda
