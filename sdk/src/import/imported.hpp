#pragma once

#include <rowflow/surface.hpp>

#include <functional>
#include <memory>
#include <vector>

// What the ways of importing a frame have in common.

namespace rowflow::detail {

/// Undoes one step of an import as it goes.
using Hold = std::shared_ptr<void>;

template <class Undo> Hold on_release(Undo undo) {
  return Hold(nullptr, [undo](void* /*nothing*/) { undo(); });
}

/// The steps of an import, which are undone last first.
class Holds {
public:
  Holds() = default;
  Holds(Holds&&) = default;
  Holds& operator=(Holds&&) = delete;
  ~Holds() {
    while (!holds_.empty()) {
      holds_.pop_back();
    }
  }

  void add(Hold hold) { holds_.push_back(std::move(hold)); }

private:
  std::vector<Hold> holds_;
};

struct Imported {
  ImageView view;
  Holds holds{};
  bool is_registered = false;
  const char* read_only_because = nullptr;

  // Each may be empty.
  std::function<void(bool writes, ImageView& view)> begin_use{}; ///< It may move the view.
  std::function<void(bool writes)> end_use{};
  std::function<bool()> is_stale{};
};

using Pitches = std::array<std::size_t, kMaxPlanes>;

/// What a GPU can take from others. Each call adds what must be undone to `holds`, or throws.
class Importer {
public:
  Importer() = default;
  Importer(const Importer&) = delete;
  Importer& operator=(const Importer&) = delete;
  virtual ~Importer() = default;

  /// Only a Jetson's GPU takes EGL images and dma-bufs.
  [[nodiscard]] virtual bool is_tegra() const = 0;

  /// Returns the kind that the bytes then are: `host` if the GPU needs no pinning to read them.
  virtual Memory pin(void* bytes, std::size_t size, Holds& holds) const = 0;
  virtual ImageView take_egl_image(void* image, const ImageInfo& info, const Pitches& pitches,
                                   Holds& holds) const = 0;
  virtual ImageView take_arrays(const ImageInfo& info, const std::array<void*, kMaxPlanes>& arrays,
                                Holds& holds) const = 0;
  /// Returns the GPU's address for the buffer's first byte.
  virtual std::uint8_t* take_dmabuf(int fd, std::size_t size, Holds& holds) const = 0;
};

// `gpu` is null for a CPU back end.

Imported import_nvmm(const Importer* gpu, void* nvbufsurface);
Imported import_dmabuf(const Importer* gpu, const ImageInfo& info,
                       const std::array<DmabufPlane, kMaxPlanes>& planes);

/// Whether the library is installed.
bool has_egl();

/// One plane of a dma-buf as an EGLImage of bytes, on the GPU's own display, which needs no screen.
/// Throws if there is no EGL, or if it refuses the buffer.
void* make_egl_image(const DmabufPlane& plane, std::size_t row_bytes, int rows, Holds& holds);

} // namespace rowflow::detail
