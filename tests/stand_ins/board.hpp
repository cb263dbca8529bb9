#pragma once

// What the stand-ins for a Jetson's libraries share with each other and with a test.

#define EGL_NO_X11 // Older EGL headers bring in Xlib, whose macros break Catch2.
#include <cudaEGL.h>
#include <dlfcn.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace stand_in {

struct Board {
  // What a test may choose.
  std::atomic<bool> has_gpu = false;         ///< Surfaces are then real CUDA memory and arrays.
  std::atomic<bool> has_open_driver = false; ///< As Thor has. JetPack 7 only.
  std::atomic<bool> is_discrete = false;     ///< It has no surface arrays, whatever its library.
  /// Whether a surface of the default memory type goes on saying 0. NVIDIA's elements expect
  /// either.
  std::atomic<bool> keeps_default_type = false;
  std::atomic<bool> cuda_imports_dmabuf = false;
  std::atomic<bool> egl_imports_dmabuf = false;
  std::atomic<bool> pins = true;
  std::atomic<CUresult> fault = CUDA_SUCCESS; ///< What launching and allocating return.

  // What is alive.
  std::atomic<int> surfaces = 0;
  std::atomic<int> mappings = 0;
  std::atomic<int> images = 0;
  std::atomic<int> registrations = 0;

  std::atomic<int> surfaces_made = 0;
  std::atomic<int> registrations_made = 0;
  std::atomic<int> surfaces_refused = 0;
  /// Such as destroying what is still registered, which on a board may pass or may crash.
  std::atomic<int> misuses = 0;
};

Board& board();

/// The NVTX ranges that the profiler has seen, each as its name in brackets.
std::string& ranges();

/// Counts and prints a misuse unless `condition` holds.
bool expect(bool condition, const char* rule);

/// What an EGLImageKHR points to.
struct Image {
  CUeglFrame frame{};
  std::atomic<int> registrations = 0;
};

/// A file's pages, pinned for the GPU: what importing a dma-buf comes to.
class PinnedFile {
public:
  explicit PinnedFile(int fd);
  PinnedFile(const PinnedFile&) = delete;
  PinnedFile& operator=(const PinnedFile&) = delete;
  ~PinnedFile();

  [[nodiscard]] std::uint8_t* data() const { return data_; }

private:
  std::size_t size_;
  std::uint8_t* data_;
};

/// Makes the first GPU's primary context current, unless the thread has one.
class OnGpu {
public:
  OnGpu();
  OnGpu(const OnGpu&) = delete;
  OnGpu& operator=(const OnGpu&) = delete;
  ~OnGpu();
};

void* real_symbol(const char* name);

// For a test, from libnvbufsurface.

enum class MemoryType {
  usual,
  cuda_pinned,
  cuda_device,
  cuda_unified,
  surface_array,
  handle,
  system
};

struct SurfaceShape {
  int color_format;
  int width;
  int height;
  bool is_block_linear = false;
  MemoryType memory = MemoryType::surface_array; ///< As it was asked for.
  int batch_size = 1;
};

int jetpack();
std::size_t struct_size();
/// Its first frame is filled.
void* make_surface(const SurfaceShape& shape);
void destroy_surface(void* surface);
SurfaceShape shape_of(void* surface);
/// Where the pixels lie, which is never `usual`.
MemoryType memory_of(void* surface);

int frames_filled(void* surface);
void set_frames_filled(void* surface, int frames);
/// A struct of its own that describes the frames of other surfaces, which must outlive it.
void* make_batch(const std::vector<void*>& surfaces, int batch_size);
void destroy_batch(void* batch);

/// As a neighbour does that maps and unmaps for each frame, whoever else has filled the slot.
void unmap_egl_image_regardless(void* surface);
void map_egl_image(void* surface);
/// Of the EGLImage that is in the surface's slot now.
int registrations_of(void* surface);

/// As a camera writes and an encoder reads: past the CPU's caches. The rows have no padding.
void write_plane(void* surface, int plane, const std::uint8_t* bytes);
std::vector<std::uint8_t> read_plane(void* surface, int plane);
int plane_count(void* surface);

} // namespace stand_in

#define STAND_IN_TEXT(name) #name
/// The real driver's function, under the versioned name that its header gives it.
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name.
#define REAL(name) reinterpret_cast<decltype(&name)>(stand_in::real_symbol(STAND_IN_TEXT(name)))
