#include "common/library.hpp"
#include "common/text.hpp"
#include "import/imported.hpp"

namespace rowflow::detail {
namespace {

constexpr const char* kEglLibrary = "libEGL.so.1";

// From the Khronos registry: EGL_EXT_platform_device and EGL_EXT_image_dma_buf_import.
enum Token : std::int32_t {
  kNone = 0x3038,
  kHeight = 0x3056,
  kWidth = 0x3057,
  kPlatformDevice = 0x313F,
  kLinuxDmaBuf = 0x3270,
  kFourcc = 0x3271,
  kFd = 0x3272,
  kOffset = 0x3273,
  kPitch = 0x3274,
  kOneByteFourcc = 0x20203852, // DRM_FORMAT_R8
};

/// It is never terminated, because everyone in the process who opens this device shares it.
struct Display {
  Display() {
    library.bind(find, "eglGetProcAddress");
    unsigned (*list_devices)(std::int32_t, void**, std::int32_t*) = nullptr;
    void* (*open)(unsigned, void*, const std::int32_t*) = nullptr;
    unsigned (*initialize)(void*, std::int32_t*, std::int32_t*) = nullptr;
    bind(list_devices, "eglQueryDevicesEXT");
    bind(open, "eglGetPlatformDisplayEXT");
    library.bind(initialize, "eglInitialize");
    bind(create_image, "eglCreateImageKHR");
    bind(destroy_image, "eglDestroyImageKHR");

    void* device = nullptr;
    if (std::int32_t count = 0; list_devices(1, &device, &count) != 0 && count > 0) {
      handle = open(kPlatformDevice, device, nullptr);
    }
    if (handle == nullptr || initialize(handle, nullptr, nullptr) == 0) {
      fail(ErrorCode::unavailable, "EGL cannot open the GPU");
    }
  }

  template <class Function> void bind(Function*& pointer, const char* name) const {
    pointer = reinterpret_cast<Function*>(find(name));
    if (pointer == nullptr) {
      fail(ErrorCode::unavailable, "EGL lacks ", name);
    }
  }

  SharedLibrary library{{kEglLibrary}};
  void* (*find)(const char*) = nullptr;
  void* (*create_image)(void*, void*, unsigned, void*, const std::int32_t*) = nullptr;
  unsigned (*destroy_image)(void*, void*) = nullptr;
  void* handle = nullptr;
};

} // namespace

bool has_egl() {
  std::string ignored;
  return SharedLibrary::try_load({kEglLibrary}, ignored).has_value();
}

void* make_egl_image(const DmabufPlane& plane, std::size_t row_bytes, int rows, Holds& holds) {
  static const Display display;
  const auto narrow = [](std::size_t value) { return static_cast<std::int32_t>(value); };
  const std::int32_t attributes[][2] = {
      {kWidth, narrow(row_bytes)},
      {kHeight, rows},
      {kFourcc, kOneByteFourcc},
      {kFd, plane.fd},
      {kOffset, narrow(plane.offset)},
      {kPitch, narrow(plane.pitch)},
      {kNone, kNone},
  };
  void* image = display.create_image(display.handle, nullptr, kLinuxDmaBuf, nullptr, *attributes);
  if (image == nullptr) {
    fail(ErrorCode::unavailable, "EGL refuses the dma-buf");
  }
  holds.add(on_release([image] { display.destroy_image(display.handle, image); }));
  return image;
}

} // namespace rowflow::detail
