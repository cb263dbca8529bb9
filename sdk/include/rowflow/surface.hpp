#pragma once

#include <rowflow/device.hpp>
#include <rowflow/image.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

namespace rowflow {

namespace detail {
struct Imported;
}

/// Where one plane of a frame lies in a dma-buf. Planes may share a descriptor.
struct DmabufPlane {
  std::int32_t fd = -1;
  std::size_t offset = 0;
  std::size_t pitch = 0;
};

/// Gives a surface's pixels to a filter, and keeps the caches right while it lives. It must last
/// until the frame is done, as the temporaries in `filter.run(in.read(), out.write())` do.
class ROWFLOW_API Lease {
public:
  Lease(Lease&& other) noexcept;
  Lease& operator=(Lease&& other) = delete;
  ~Lease();

  [[nodiscard]] ConstImageView view() const { return view_; }
  operator ConstImageView() const { return view_; }

protected:
  friend class Surface;
  ROWFLOW_LOCAL Lease(const detail::Imported& imported, bool writes);

  const detail::Imported* imported_;
  bool writes_;
  ImageView view_;
};

class WriteLease : public Lease {
public:
  [[nodiscard]] ImageView view() const { return view_; }
  operator ImageView() const { return view_; }

private:
  friend class Surface;
  explicit WriteLease(const detail::Imported& imported) : Lease(imported, true) {}
};

/// A frame that a camera, a codec or a graphics API owns, made usable by one device with no copy.
///
/// Importing is slow and using is not, so keep one surface for each buffer of a pool. Destroy it
/// before its buffer, and after its leases. One thread at a time may use it.
class ROWFLOW_API Surface {
public:
  /// An `NvBufSurface*` with one frame. Its format, size and pitches are the surface's own.
  /// A block-linear one can only be read, and only by the `cuda` back end.
  static Surface from_nvmm(const Device& device, void* nvbufsurface);
  /// An `EGLImageKHR`, on a Jetson's GPU. CUDA tells only the first pitch of a pitch-linear image,
  /// so give those of any further planes.
  static Surface from_egl_image(const Device& device, void* image, const ImageInfo& info,
                                const std::array<std::size_t, kMaxPlanes>& pitches = {});
  /// A linear dma-buf: imported if the platform can, and else mapped. The descriptors stay yours.
  static Surface from_dmabuf(const Device& device, const ImageInfo& info,
                             const std::array<DmabufPlane, kMaxPlanes>& planes);
  /// A `CUarray` or `cudaArray_t` for each plane, made with the flag for surface loads. They can
  /// only be read.
  static Surface from_cuda_arrays(const Device& device, const ImageInfo& info,
                                  const std::array<void*, kMaxPlanes>& arrays);

  Surface(Surface&& other) noexcept;
  Surface& operator=(Surface&& other) noexcept;
  ~Surface();

  [[nodiscard]] const ImageInfo& info() const;
  /// The kind that its views have.
  [[nodiscard]] Memory memory() const;
  /// Whether importing it registered anything with the GPU.
  [[nodiscard]] bool is_registered() const;
  /// Whether its `NvBufSurface` has since been pointed at another buffer or has lost its
  /// EGLImage, and needs a new import.
  [[nodiscard]] bool is_stale() const;

  [[nodiscard]] Lease read() const;
  [[nodiscard]] WriteLease write();

private:
  ROWFLOW_LOCAL explicit Surface(detail::Imported imported);
  std::unique_ptr<detail::Imported> impl_;
};

/// A pitch-linear `NvBufSurface` of your own, of the kind that a Jetson's encoders and converters
/// take. `Surface::from_nvmm` reaches its pixels.
class ROWFLOW_API NvmmBuffer {
public:
  /// Whether this machine has NVIDIA's libnvbufsurface.
  static bool is_available();
  /// Whether that library has the format. For one that older releases lack, the first call tries
  /// it.
  static bool can_hold(Format format);
  /// Whether it also has a value of `colorFormat` that tells the frame's matrix and range. NVIDIA's
  /// elements go by that value alone.
  static bool can_label(const ImageInfo& info);
  /// The format, size, matrix and range of any `NvBufSurface*`. Nothing if Rowflow lacks its
  /// format.
  static std::optional<ImageInfo> info_of(const void* nvbufsurface);
  /// `sizeof(NvBufSurface)`, as that library has it.
  static std::size_t struct_size();

  explicit NvmmBuffer(const ImageInfo& info, int gpu_index = 0);
  NvmmBuffer(NvmmBuffer&& other) noexcept;
  NvmmBuffer& operator=(NvmmBuffer&& other) noexcept;
  ~NvmmBuffer();

  /// The `NvBufSurface*`.
  [[nodiscard]] void* get() const;

private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

} // namespace rowflow
