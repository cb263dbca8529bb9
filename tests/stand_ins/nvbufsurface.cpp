// Stands in for libnvbufsurface. With a GPU, pixels lie in device memory or in CUDA arrays. The
// CPU's mapping is a second copy that only the sync calls bring up to date, so a missing one shows.

#include "stand_ins/nvbufsurface_layout.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <list>
#include <utility>

namespace stand_in {
namespace {

constexpr std::uint8_t kPoison = 0xC3;
constexpr int kBlockLinear = 1;

struct PlaneShape {
  int pixel_bytes;
  int shift_x = 0;
  int shift_y = 0;
  unsigned sample_bytes = 1;
};

/// None for a value that this release lacks.
std::vector<PlaneShape> planes_of(int color_format) {
  constexpr int kLastInJetPack5 = 87;
  static const std::pair<std::vector<int>, std::vector<PlaneShape>> layouts[] = {
      {{1, 88}, {{1}}},                                         // GRAY8
      {{10, 11, 14, 15, 89, 90, 91, 92}, {{2}}},                // UYVY, YUYV, GRAY16
      {{27, 28}, {{3}}},                                        // RGB, BGR
      {{19, 20, 23, 24}, {{4}}},                                // RGBA, BGRA, RGBx, BGRx
      {{2, 3, 4, 5, 31, 32, 35}, {{1}, {1, 1, 1}, {1, 1, 1}}},  // YUV420, YVU420
      {{46}, {{1}, {1, 1}, {1, 1}}},                            // YUV422
      {{18, 71, 72, 73, 74}, {{1}, {1}, {1}}},                  // YUV444
      {{6, 7, 8, 9, 33, 34, 36}, {{1}, {2, 1, 1}}},             // NV12, NV21
      {{50, 54, 56, 58, 94}, {{1}, {2, 1}}},                    // NV16
      {{52, 55, 57, 59, 104}, {{1}, {2}}},                      // NV24
      {{29, 30, 37, 38, 39, 40}, {{2, 0, 0, 2}, {4, 1, 1, 2}}}, // NV12 of 10 and 12 bits
  };
  for (const auto& [values, planes] : layouts) {
    if (std::count(values.begin(), values.end(), color_format) > 0 &&
        (kIsJetPack7 || color_format <= kLastInJetPack5)) {
      return planes;
    }
  }
  return {};
}

MemoryType resolve(MemoryType memory) {
  if (memory != MemoryType::usual) {
    return memory;
  }
  return board().is_discrete || (kIsJetPack7 && board().has_open_driver)
             ? MemoryType::cuda_device
             : MemoryType::surface_array;
}

std::uint32_t round_up(std::uint32_t value, std::uint32_t step) {
  return (value + step - 1) / step * step;
}

class Backing {
public:
  Backing(const SurfaceShape& shape, SurfaceParams& params) : shape_(shape), params_(params) {
    lay_out();
    fd_ = memfd_create("surface", MFD_CLOEXEC);
    expect(ftruncate(fd_, params.size) == 0, "this machine has room");
    cached_ = static_cast<std::uint8_t*>(
        mmap(nullptr, params.size, PROT_READ | PROT_WRITE, MAP_SHARED, fd_, 0));
    std::memset(cached_, kPoison, params.size);
    allocate();
    // Each is valid for only one kind of memory, and an invalid pointer need not be null.
    const bool is_array = memory_ == MemoryType::surface_array;
    params.descriptor = is_array ? fd_ : 0;
    params.data = is_array ? static_cast<void*>(this) : pixels_;
  }
  Backing(const Backing&) = delete;
  Backing& operator=(const Backing&) = delete;

  ~Backing() {
    const auto is_registered = [](const Image& image) { return image.registrations > 0; };
    expect(mappings == 0 && mapped_images == 0 &&
               std::none_of(images_.begin(), images_.end(), is_registered),
           "a surface is unmapped before it is destroyed");
    if (on_gpu_) {
      const OnGpu gpu;
      for (std::uint32_t plane = 0; shape_.is_block_linear && plane < params_.planes.count;
           ++plane) {
        REAL(cuArrayDestroy)(frame_.frame.pArray[plane]);
      }
      REAL(cuMemFree)(reinterpret_cast<CUdeviceptr>(pixels_));
    }
    munmap(cached_, params_.size);
    close(fd_);
  }

  [[nodiscard]] const SurfaceShape& shape() const { return shape_; }
  [[nodiscard]] MemoryType memory() const { return memory_; }
  [[nodiscard]] std::uint8_t* cached(int plane) const {
    return cached_ + params_.planes.offset[plane];
  }
  [[nodiscard]] std::size_t row_bytes(int plane) const {
    return std::size_t{params_.planes.width[plane]} * params_.planes.pixel_bytes[plane];
  }

  /// Moves a plane between the surface and `bytes`.
  void move(int plane, std::uint8_t* bytes, std::size_t pitch, bool into_surface) const {
    std::uint8_t* own = pixels_ != nullptr ? pixels_ + params_.planes.offset[plane] : nullptr;
    const std::size_t own_pitch = params_.planes.pitch[plane];
    if (!on_gpu_) {
      for (std::size_t y = 0; y < params_.planes.height[plane]; ++y) {
        std::uint8_t* rows[] = {own + y * own_pitch, bytes + y * pitch};
        std::memcpy(rows[into_surface ? 0 : 1], rows[into_surface ? 1 : 0], row_bytes(plane));
      }
      return;
    }
    const CUmemorytype type = shape_.is_block_linear ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_DEVICE;
    CUDA_MEMCPY2D copy{};
    copy.srcMemoryType = into_surface ? CU_MEMORYTYPE_HOST : type;
    copy.dstMemoryType = into_surface ? type : CU_MEMORYTYPE_HOST;
    copy.srcHost = copy.dstHost = bytes;
    copy.srcDevice = copy.dstDevice = reinterpret_cast<CUdeviceptr>(own);
    copy.srcArray = copy.dstArray = shape_.is_block_linear ? frame_.frame.pArray[plane] : nullptr;
    copy.srcPitch = into_surface ? pitch : own_pitch;
    copy.dstPitch = into_surface ? own_pitch : pitch;
    copy.WidthInBytes = row_bytes(plane);
    copy.Height = params_.planes.height[plane];
    const OnGpu gpu;
    expect(REAL(cuMemcpy2D)(&copy) == CUDA_SUCCESS &&
               REAL(cuStreamSynchronize)(nullptr) == CUDA_SUCCESS,
           "the GPU copies");
  }

  /// Each has an address that no earlier one had.
  Image* new_image() {
    images_.emplace_back().frame = frame_;
    return &images_.back();
  }

  // They are counted here, since a batch has its own copy of the slots.
  std::atomic<int> mappings = 0;
  std::atomic<int> mapped_images = 0;

private:
  /// No pitch or offset is one that caps imply, or that another plane's gives away.
  void lay_out() {
    PlaneParams& planes = params_.planes;
    for (const PlaneShape& plane : planes_of(shape_.color_format)) {
      const std::uint32_t i = planes.count++;
      planes.width[i] = (shape_.width + plane.shift_x) >> plane.shift_x;
      planes.height[i] = (shape_.height + plane.shift_y) >> plane.shift_y;
      planes.pixel_bytes[i] = plane.pixel_bytes;
      planes.pitch[i] = round_up(row_bytes(i), 256) + 256 * i;
      planes.offset[i] = params_.size;
      planes.size[i] = round_up(planes.pitch[i] * planes.height[i], 4096) + 4096;
      params_.size += planes.size[i];
    }
    params_.width = frame_.width = shape_.width;
    params_.height = frame_.height = shape_.height;
    params_.pitch = frame_.pitch = planes.pitch[0];
    params_.color_format = shape_.color_format;
    params_.layout = shape_.is_block_linear ? kBlockLinear : 0;
    frame_.planeCount = planes.count;
    frame_.frameType = shape_.is_block_linear ? CU_EGL_FRAME_TYPE_ARRAY : CU_EGL_FRAME_TYPE_PITCH;
  }

  void allocate() {
    if (!on_gpu_) {
      on_host_.assign(params_.size, kPoison);
      pixels_ = on_host_.data();
      return;
    }
    const OnGpu gpu;
    if (!shape_.is_block_linear) {
      REAL(cuMemAlloc)(reinterpret_cast<CUdeviceptr*>(&pixels_), params_.size);
    }
    const PlaneParams& planes = params_.planes;
    for (std::uint32_t i = 0; i < planes.count; ++i) {
      if (shape_.is_block_linear) {
        const unsigned sample = planes_of(shape_.color_format)[i].sample_bytes;
        const CUarray_format type =
            sample == 2 ? CU_AD_FORMAT_UNSIGNED_INT16 : CU_AD_FORMAT_UNSIGNED_INT8;
        const CUDA_ARRAY3D_DESCRIPTOR array{
            planes.width[i],          planes.height[i], 0, type, planes.pixel_bytes[i] / sample,
            CUDA_ARRAY3D_SURFACE_LDST};
        REAL(cuArray3DCreate)(&frame_.frame.pArray[i], &array);
      } else {
        frame_.frame.pPitch[i] = pixels_ + planes.offset[i];
      }
    }
  }

  SurfaceShape shape_;
  SurfaceParams& params_;
  MemoryType memory_ = resolve(shape_.memory);
  bool on_gpu_ = board().has_gpu && memory_ != MemoryType::system;
  CUeglFrame frame_{};
  std::list<Image> images_;
  int fd_ = -1;
  std::uint8_t* cached_ = nullptr;
  std::uint8_t* pixels_ = nullptr;
  std::vector<std::uint8_t> on_host_;
};

BufSurface& struct_of(void* surface) { return *static_cast<BufSurface*>(surface); }
SurfaceParams& params_of(void* surface) { return *struct_of(surface).list; }
Backing& backing_of(const SurfaceParams& frame) { return *static_cast<Backing*>(frame.extended); }
Backing& backing_of(void* surface) { return backing_of(params_of(surface)); }

/// The indices that a call names, of which -1 means all.
std::pair<int, int> range_of(int index, std::uint32_t count) {
  expect(index >= -1 && index < static_cast<int>(count), "a frame or a plane exists");
  return index < 0 ? std::pair<int, int>(0, count)
                   : std::pair(index, std::min<int>(index + 1, count));
}

template <class Action> void each_frame(BufSurface* surface, int index, Action action) {
  for (auto [i, end] = range_of(index, surface->batch_size); i < end; ++i) {
    action(surface->list[i]);
  }
}

template <class Action> void each_plane(BufSurface* surface, int index, int plane, Action action) {
  each_frame(surface, index, [&](SurfaceParams& frame) {
    for (auto [i, end] = range_of(plane, frame.planes.count); i < end; ++i) {
      action(frame, i);
    }
  });
}

/// A frame counts once, however many of its planes are mapped.
void set_mapping(SurfaceParams& frame, int plane, void* address) {
  const auto count = [&] {
    return std::count(frame.mapped.planes, frame.mapped.planes + 4, nullptr) < 4 ? 1 : 0;
  };
  const int before = count();
  frame.mapped.planes[plane] = address;
  backing_of(frame).mappings += count() - before;
  board().mappings += count() - before;
}

void empty_egl_slot(SurfaceParams& frame) {
  frame.mapped.egl_image = nullptr;
  --backing_of(frame).mapped_images;
  --board().images;
}

int sync(BufSurface* surface, int index, int plane, bool into_surface) {
  int status = 0;
  each_plane(surface, index, plane, [&](SurfaceParams& frame, int i) {
    if (expect(frame.mapped.planes[i] != nullptr, "only a mapped plane is synced")) {
      backing_of(frame).move(i, backing_of(frame).cached(i), frame.planes.pitch[i], into_surface);
    } else {
      status = -1;
    }
  });
  return status;
}

BufSurface* new_struct(int batch_size, int filled, MemoryType memory) {
  return new BufSurface{0,
                        static_cast<std::uint32_t>(batch_size),
                        static_cast<std::uint32_t>(filled),
                        false,
                        memory,
                        new SurfaceParams[batch_size]{},
                        {}};
}

} // namespace

int jetpack() { return JETPACK; }
std::size_t struct_size() { return sizeof(BufSurface); }
SurfaceShape shape_of(void* surface) { return backing_of(surface).shape(); }
MemoryType memory_of(void* surface) { return backing_of(surface).memory(); }
int plane_count(void* surface) { return static_cast<int>(params_of(surface).planes.count); }
int frames_filled(void* surface) { return static_cast<int>(struct_of(surface).filled); }
void set_frames_filled(void* surface, int frames) { struct_of(surface).filled = frames; }

void* make_surface(const SurfaceShape& shape) {
  expect(!planes_of(shape.color_format).empty(), "a test asks for a format of this release");
  BufSurface* surface = new_struct(
      shape.batch_size, 1, board().keeps_default_type ? shape.memory : resolve(shape.memory));
  each_frame(surface, -1,
             [&](SurfaceParams& frame) { frame.extended = new Backing(shape, frame); });
  ++board().surfaces;
  ++board().surfaces_made;
  return surface;
}

void destroy_surface(void* surface) {
  each_frame(&struct_of(surface), -1, [](SurfaceParams& frame) { delete &backing_of(frame); });
  destroy_batch(surface);
  --board().surfaces;
}

void* make_batch(const std::vector<void*>& surfaces, int batch_size) {
  BufSurface* batch =
      new_struct(batch_size, static_cast<int>(surfaces.size()), struct_of(surfaces.back()).memory);
  std::transform(surfaces.begin(), surfaces.end(), batch->list, params_of);
  return batch;
}

void destroy_batch(void* batch) {
  delete[] struct_of(batch).list;
  delete &struct_of(batch);
}

void unmap_egl_image_regardless(void* surface) {
  if (params_of(surface).mapped.egl_image != nullptr) {
    empty_egl_slot(params_of(surface));
  }
}

int registrations_of(void* surface) {
  const auto* image = static_cast<const Image*>(params_of(surface).mapped.egl_image);
  return image != nullptr ? image->registrations.load() : 0;
}

void write_plane(void* surface, int plane, const std::uint8_t* bytes) {
  const Backing& backing = backing_of(surface);
  backing.move(plane, const_cast<std::uint8_t*>(bytes), backing.row_bytes(plane), true);
}

std::vector<std::uint8_t> read_plane(void* surface, int plane) {
  const Backing& backing = backing_of(surface);
  std::vector<std::uint8_t> bytes(backing.row_bytes(plane) *
                                  params_of(surface).planes.height[plane]);
  backing.move(plane, bytes.data(), backing.row_bytes(plane), false);
  return bytes;
}

extern "C" {

int NvBufSurfaceCreate(BufSurface** surface, std::uint32_t batch_size, CreateParams* params) {
#if JETPACK >= 7
  expect(std::count(params->reserved, params->reserved + 4, nullptr) == 4, "reserved fields are 0");
#endif
  if (batch_size == 0 || planes_of(params->color_format).empty() ||
      (board().is_discrete && params->memory == MemoryType::surface_array)) {
    ++board().surfaces_refused;
    return -1;
  }
  *surface = static_cast<BufSurface*>(make_surface(
      {params->color_format, static_cast<int>(params->width), static_cast<int>(params->height),
       params->layout == kBlockLinear, params->memory, static_cast<int>(batch_size)}));
  (*surface)->filled = 0;
  return 0;
}

int NvBufSurfaceDestroy(BufSurface* surface) {
  destroy_surface(surface);
  return 0;
}

int NvBufSurfaceMap(BufSurface* surface, int index, int plane, int /*access*/) {
  if (memory_of(surface) == MemoryType::cuda_device) {
    return -1;
  }
  each_plane(surface, index, plane, [](SurfaceParams& frame, int i) {
    expect(frame.mapped.planes[i] == nullptr, "a plane is mapped once");
    set_mapping(frame, i, backing_of(frame).cached(i));
  });
  return 0;
}

int NvBufSurfaceUnMap(BufSurface* surface, int index, int plane) {
  each_plane(surface, index, plane, [](SurfaceParams& frame, int i) {
    expect(frame.mapped.planes[i] != nullptr, "only a mapped plane is unmapped");
    set_mapping(frame, i, nullptr);
  });
  return 0;
}

int NvBufSurfaceSyncForCpu(BufSurface* surface, int index, int plane) {
  return sync(surface, index, plane, false);
}

int NvBufSurfaceSyncForDevice(BufSurface* surface, int index, int plane) {
  // Some releases are reported to refuse all planes at once.
  return !kIsJetPack7 && plane < 0 ? -1 : sync(surface, index, plane, true);
}

int NvBufSurfaceMapEglImage(BufSurface* surface, int index) {
  if (memory_of(surface) != MemoryType::surface_array) {
    return -1;
  }
  each_frame(surface, index, [](SurfaceParams& frame) {
    expect(frame.mapped.egl_image == nullptr, "a surface has one EGLImage");
    frame.mapped.egl_image = backing_of(frame).new_image();
    ++backing_of(frame).mapped_images;
    ++board().images;
  });
  return 0;
}

int NvBufSurfaceUnMapEglImage(BufSurface* surface, int index) {
  each_frame(surface, index, [](SurfaceParams& frame) {
    const auto* image = static_cast<const Image*>(frame.mapped.egl_image);
    expect(image != nullptr && image->registrations == 0,
           "an EGLImage is unregistered, and then unmapped once");
    empty_egl_slot(frame);
  });
  return 0;
}

int Raw2NvBufSurface(std::uint8_t* bytes, unsigned /*index*/, unsigned plane, unsigned width,
                     unsigned height, BufSurface* surface) {
  const PlaneParams& planes = surface->list->planes;
  expect(width == planes.width[plane] && height == planes.height[plane],
         "a plane has its own size");
  const Backing& backing = backing_of(surface);
  write_plane(surface, static_cast<int>(plane), bytes);
  backing.move(plane, backing.cached(plane), planes.pitch[plane], false); // For its dma-buf.
  return 0;
}

#if JETPACK >= 7
int NvBufSurfaceGetDeviceInfo(std::int32_t* info) {
  std::memset(info, 0, 72);
  info[0] = board().has_open_driver || board().is_discrete ? 2 : 1;
  return 0;
}
#endif

} // extern "C"

void map_egl_image(void* surface) { NvBufSurfaceMapEglImage(&struct_of(surface), 0); }

} // namespace stand_in
