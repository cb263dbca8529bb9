#include "stand_ins/jetson.hpp"

#include "support/gpu.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <map>

namespace rowflow::test {

using stand_in::board;

std::filesystem::path stand_ins() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../lib/stand-ins";
}

Jetson::Jetson(Backend backend, Gpu gpu) {
  board().has_gpu = backend == Backend::cuda;
  board().cuda_imports_dmabuf = board().egl_imports_dmabuf = false;
  board().is_discrete = gpu == Gpu::discrete;
  board().has_open_driver = board().keeps_default_type = false;
  board().pins = true;
  board().fault = CUDA_SUCCESS;
  board().surfaces_made = board().surfaces_refused = board().registrations_made = board().misuses =
      0;
  if (backend == Backend::cuda) {
    setenv("ROWFLOW_CUDA_DRIVER", (stand_ins() / "libtegra-driver.so").c_str(), 1);
  }
  device_ = backend == Backend::cuda ? open_gpu() : Device::open(backend);
}

Jetson::~Jetson() {
  unsetenv("ROWFLOW_CUDA_DRIVER");
  CHECK(board().surfaces == 0);
  CHECK(board().mappings == 0);
  CHECK(board().images == 0);
  CHECK(board().registrations == 0);
  CHECK(board().misuses == 0);
}

void load_egl_stand_in() {
  REQUIRE(dlopen((stand_ins() / "egl/libEGL.so.1").c_str(), RTLD_NOW) != nullptr);
}

int color_format_of(Format format) {
  static const std::map<Format, int> values{
      {Format::gray8, 1}, {Format::i420, 2},  {Format::nv12, 6},   {Format::uyvy, 10},
      {Format::yuy2, 14}, {Format::rgba, 19}, {Format::bgrx, 24},  {Format::p010, 29},
      {Format::nv16, 50}, {Format::nv24, 52}, {Format::gray16, 92}};
  return values.at(format);
}

MemoryFile::MemoryFile(std::size_t size) : size_(size), fd_(memfd_create("frame", MFD_CLOEXEC)) {
  REQUIRE(ftruncate(fd_, size) == 0);
  data_ =
      static_cast<std::uint8_t*>(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd_, 0));
}

MemoryFile::~MemoryFile() {
  munmap(data_, size_);
  close(fd_);
}

} // namespace rowflow::test
