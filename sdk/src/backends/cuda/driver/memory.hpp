#pragma once

#include "backends/cuda/driver/context.hpp"
#include "image/allocation.hpp"

#include <rowflow/image.hpp>

#include <optional>

namespace rowflow::detail::cuda {

Allocation allocate(const Context& context, std::size_t size, Memory memory);
/// Takes over an address that cuMemFree releases.
Allocation own_device_memory(const Context& context, CUdeviceptr address, Memory memory);

/// A frame that the back end keeps for itself.
struct OwnFrame {
  OwnFrame(const Context& context, const ImageInfo& info, Memory memory);

  Allocation allocation;
  ImageView view;
};

// The functions below need the context to be current.

/// The GPU's address for mapped memory, or null if the GPU does not know that memory.
std::uint8_t* mapped_address(const Driver& driver, const void* bytes);

/// The frame as kernels on `stream` address it, or nothing if they cannot. Managed memory is
/// attached to the stream, so that on a Jetson the CPU may touch it while other streams run.
std::optional<ImageView> reach(const Context& context, const ConstImageView& view, CUstream stream);
/// The same for one address, or null.
std::uint8_t* reach(const Context& context, std::uint8_t* bytes, Memory memory, CUstream stream);

/// Queues a copy between frames of one shape, in any kinds of memory.
void queue_copy(const Driver& driver, const ConstImageView& from, const ImageView& to,
                CUstream stream);

/// Copies and waits: by the CPU if it can touch both frames, and else on `stream`.
void copy_now(const Driver& driver, const ConstImageView& from, const ImageView& to,
              CUstream stream);

inline bool is_on_host(Memory memory) { return memory == Memory::host || memory == Memory::mapped; }

inline CUdeviceptr device_address(const void* pointer) {
  return reinterpret_cast<CUdeviceptr>(pointer);
}

} // namespace rowflow::detail::cuda
