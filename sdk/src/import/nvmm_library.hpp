#pragma once

#include "common/library.hpp"

#include <rowflow/format.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

// NVIDIA's libnvbufsurface, loaded at run time. Its soname is the same from JetPack 5 to 7, while
// its structs grow at their ends. So these are only the beginnings that every release shares: never
// copy one, and never index past the first frame.

namespace rowflow::detail::nvmm {

enum class Storage : std::int32_t {
  usual = 0, ///< The platform's default. A surface may go on saying so once it is made.
  cuda_pinned = 1,
  cuda_device = 2,
  cuda_unified = 3,
  surface_array = 4,
  handle = 5,
  system = 6,
};

enum class Tiling : std::int32_t { pitch_linear = 0, block_linear = 1 };

/// NvBufSurfaceParams.
struct Frame {
  std::uint32_t width;
  std::uint32_t height;
  std::uint32_t pitch;
  std::int32_t color_format;
  Tiling tiling;
  std::uint64_t descriptor;
  std::uint32_t size;
  std::uint8_t* data; ///< Not for a `surface_array` or a `handle`.
  std::uint32_t planes;
  std::uint32_t widths[kMaxPlanes];
  std::uint32_t heights[kMaxPlanes];
  std::uint32_t pitches[kMaxPlanes];
  std::uint32_t offsets[kMaxPlanes];
  std::uint32_t sizes[kMaxPlanes];
  std::uint32_t pixel_bytes[kMaxPlanes];
  void* reserved[16];
  std::uint8_t* mapped[kMaxPlanes];
  void* egl_image;
};
static_assert(offsetof(Frame, descriptor) == 24 && offsetof(Frame, planes) == 48 &&
              offsetof(Frame, mapped) == 280 && offsetof(Frame, egl_image) == 312);

/// NvBufSurface.
struct Batch {
  std::uint32_t gpu_index;
  std::uint32_t capacity;
  std::uint32_t filled;
  bool is_contiguous;
  Storage storage;
  Frame* frames;
};
static_assert(offsetof(Batch, storage) == 16 && offsetof(Batch, frames) == 24);

/// NvBufSurfaceCreateParams, whole, at its longest.
struct Request {
  std::uint32_t gpu_index;
  std::uint32_t width;
  std::uint32_t height;
  std::uint32_t size;
  bool is_contiguous;
  std::int32_t color_format;
  Tiling tiling;
  Storage storage;
  void* reserved[4];
};
static_assert(sizeof(Request) == 64);

/// Each call returns 0, or -1 for a failure.
struct Library {
  explicit Library(const SharedLibrary& loaded);

  /// Throws, naming the call.
  static void check(int status, const char* call, const char* cure = "");

  SharedLibrary shared;
  int (*create)(Batch**, std::uint32_t capacity, Request*) = nullptr;
  int (*destroy)(Batch*) = nullptr;
  int (*map)(Batch*, int frame, int plane, int access) = nullptr;
  int (*unmap)(Batch*, int frame, int plane) = nullptr;
  int (*sync_for_cpu)(Batch*, int frame, int plane) = nullptr;
  int (*sync_for_device)(Batch*, int frame, int plane) = nullptr;
  int (*map_egl_image)(Batch*, int frame) = nullptr;
  int (*unmap_egl_image)(Batch*, int frame) = nullptr;

  std::size_t batch_bytes = 64;
};

/// Null if this machine has none.
const Library* find_library();
/// Throws `ErrorCode::unavailable` if it has none.
const Library& library();

using OwnBatch = std::unique_ptr<Batch, int (*)(Batch*)>;

/// A surface of one frame, in the usual storage.
OwnBatch create(const ImageInfo& info, Tiling tiling, int gpu_index);

inline bool holds_a_frame(const Batch* batch) {
  return batch != nullptr && batch->frames != nullptr && batch->capacity > 0;
}

/// Never `usual`.
Storage storage_of(const Batch& batch, bool is_on_discrete_gpu = false);

/// Nothing if Rowflow lacks its format.
std::optional<ImageInfo> info_of(const Frame& frame);

/// The library's NvBufSurfaceColorFormat for the frame's format: the one for its matrix and range
/// if there is one, and else the plainest.
std::optional<std::int32_t> to_color_format(const ImageInfo& info);
/// Whether that value tells the truth about the frame's colours.
bool has_color_format_for(const ImageInfo& info);

} // namespace rowflow::detail::nvmm
