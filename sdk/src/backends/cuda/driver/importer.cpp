#include "backends/cuda/driver/array_plane.hpp"
#include "backends/cuda/driver/memory.hpp"
#include "backends/cuda/driver/parts.hpp"
#include "common/text.hpp"
#include "image/layout.hpp"

#include <algorithm>

namespace rowflow::detail::cuda {
namespace {

/// CUeglFrame. Its header would need EGL's.
struct EglFrame {
  static constexpr std::int32_t kArrays = 0;
  void* planes[3];
  unsigned width;
  unsigned height;
  unsigned depth;
  unsigned pitch;
  unsigned plane_count;
  unsigned channels;
  std::int32_t type;
  std::int32_t color_format;
  CUarray_format sample_format;
};

// New in CUDA 13, whose headers the build may not have.
constexpr int kFirstCudaWithDmabuf = 13000;
constexpr int kDmabufHandle = 9;

std::size_t element_bytes(const CUDA_ARRAY3D_DESCRIPTOR& array) {
  switch (array.Format) {
  case CU_AD_FORMAT_UNSIGNED_INT16:
  case CU_AD_FORMAT_SIGNED_INT16:
  case CU_AD_FORMAT_HALF:
    return 2 * array.NumChannels;
  case CU_AD_FORMAT_UNSIGNED_INT32:
  case CU_AD_FORMAT_SIGNED_INT32:
  case CU_AD_FORMAT_FLOAT:
    return 4 * array.NumChannels;
  default:
    return array.NumChannels;
  }
}

class GpuImporter final : public Importer {
public:
  explicit GpuImporter(std::shared_ptr<const Context> context)
      : context_(std::move(context)), driver_(context_->driver) {}

  [[nodiscard]] bool is_tegra() const override { return context_->gpu().integrated; }

  Memory pin(void* bytes, std::size_t size, Holds& holds) const override {
    if (context_->gpu().reads_pageable) {
      return Memory::host;
    }
    const Context::Scope scope(*context_);
    const auto unpin = driver_.bind<void*>("cuMemHostUnregister");
    driver_.bind<void*, std::size_t, unsigned>("cuMemHostRegister_v2")(
        bytes, size, CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP);
    holds.add(Hold(bytes, context_->deleter(unpin.unchecked)));
    return Memory::mapped;
  }

  ImageView take_egl_image(void* image, const ImageInfo& info, const Pitches& pitches,
                           Holds& holds) const override {
    const Context::Scope scope(*context_);
    const EglFrame frame = register_image(image, holds);
    const int planes = plane_count(info.format);
    if (static_cast<int>(frame.plane_count) != planes ||
        static_cast<int>(frame.width) < info.width ||
        static_cast<int>(frame.height) < info.height) {
      fail(ErrorCode::invalid_argument, "the EGLImage is ", frame.width, 'x', frame.height, " in ",
           frame.plane_count, " planes, and cannot be ", describe(info));
    }
    if (frame.type == EglFrame::kArrays) {
      return take_arrays(info, {frame.planes[0], frame.planes[1], frame.planes[2]}, holds);
    }
    ImageView view{info, Memory::device};
    for (int plane = 0; plane < planes; ++plane) {
      view.planes.at(plane) = {static_cast<std::uint8_t*>(frame.planes[plane]),
                               plane == 0 ? frame.pitch : pitches.at(plane)};
    }
    return view;
  }

  ImageView take_arrays(const ImageInfo& info, const std::array<void*, kMaxPlanes>& arrays,
                        Holds& holds) const override {
    const Context::Scope scope(*context_);
    ImageView view{info, Memory::array};
    for (int index = 0; index < plane_count(info.format); ++index) {
      const auto array = static_cast<CUarray>(arrays.at(index));
      require_room(array, info, index);
      const std::shared_ptr<ArrayPlane> plane = open_array(array);
      holds.add(plane);
      view.planes.at(index) = {reinterpret_cast<std::uint8_t*>(plane.get()),
                               row_bytes(info, index)};
    }
    return view;
  }

  std::uint8_t* take_dmabuf(int fd, std::size_t size, Holds& holds) const override {
    if (cuda_version(driver_) < kFirstCudaWithDmabuf) {
      fail(ErrorCode::unavailable, "CUDA imports a dma-buf from version 13");
    }
    const Context::Scope scope(*context_);
    CUDA_EXTERNAL_MEMORY_HANDLE_DESC handle{};
    handle.type = static_cast<CUexternalMemoryHandleType>(kDmabufHandle);
    handle.handle.fd = fd;
    handle.size = size;
    const Owned<CUexternalMemory> memory =
        context_->make(driver_.bind<CUexternalMemory*, const CUDA_EXTERNAL_MEMORY_HANDLE_DESC*>(
                           "cuImportExternalMemory"),
                       driver_.bind<CUexternalMemory>("cuDestroyExternalMemory"), &handle);
    holds.add(memory);

    CUDA_EXTERNAL_MEMORY_BUFFER_DESC whole{};
    whole.size = size;
    CUdeviceptr address = 0;
    driver_.bind<CUdeviceptr*, CUexternalMemory, const CUDA_EXTERNAL_MEMORY_BUFFER_DESC*>(
        "cuExternalMemoryGetMappedBuffer")(&address, memory.get(), &whole);
    Allocation mapping = own_device_memory(*context_, address, Memory::device);
    std::uint8_t* start = mapping.bytes.get();
    holds.add(std::move(mapping.bytes));
    return start;
  }

private:
  EglFrame register_image(void* image, Holds& holds) const {
    if (image == nullptr) {
      fail(ErrorCode::invalid_argument, "the EGLImage is null");
    }
    const auto unregister = driver_.bind<CUgraphicsResource>("cuGraphicsUnregisterResource");
    CUgraphicsResource resource = nullptr;
    driver_.bind<CUgraphicsResource*, void*, unsigned>("cuGraphicsEGLRegisterImage")(&resource,
                                                                                     image, 0);
    holds.add(Hold(resource, context_->deleter(unregister.unchecked)));
    EglFrame frame{};
    driver_.bind<EglFrame*, CUgraphicsResource, unsigned, unsigned>(
        "cuGraphicsResourceGetMappedEglFrame")(&frame, resource, 0, 0);
    return frame;
  }

  /// A kernel would read zeros past an array's edge, and so give wrong pixels with no error.
  void require_room(CUarray array, const ImageInfo& info, int plane) const {
    CUDA_ARRAY3D_DESCRIPTOR shape{};
    if (array != nullptr) {
      driver_.bind<CUDA_ARRAY3D_DESCRIPTOR*, CUarray>("cuArray3DGetDescriptor_v2")(&shape, array);
    }
    if (shape.Width * element_bytes(shape) < row_bytes(info, plane) ||
        shape.Height < static_cast<std::size_t>(plane_height(info, plane))) {
      fail(ErrorCode::invalid_argument, "a CUDA array of ", shape.Height, " rows of ",
           shape.Width * element_bytes(shape), " bytes cannot be plane ", plane, " of ",
           describe(info));
    }
  }

  [[nodiscard]] std::shared_ptr<ArrayPlane> open_array(CUarray array) const {
    const auto destroy = driver_.bind<CUsurfObject>("cuSurfObjectDestroy").unchecked;
    const auto plane = std::make_shared<ArrayPlane>(ArrayPlane{array});
    CUDA_RESOURCE_DESC resource{};
    resource.resType = CU_RESOURCE_TYPE_ARRAY;
    resource.res.array.hArray = array;
    driver_.bind<CUsurfObject*, const CUDA_RESOURCE_DESC*>("cuSurfObjectCreate")(&plane->surface,
                                                                                 &resource);
    return {plane.get(),
            context_->deleter([plane, destroy](ArrayPlane* /*same*/) { destroy(plane->surface); })};
  }

  std::shared_ptr<const Context> context_;
  const Driver& driver_;
};

} // namespace

std::unique_ptr<Importer> make_importer(std::shared_ptr<const Context> context) {
  return std::make_unique<GpuImporter>(std::move(context));
}

} // namespace rowflow::detail::cuda
