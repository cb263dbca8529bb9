#pragma once

#include "stand_ins/board.hpp"
#include "support/catch.hpp"

#include <rowflow/device.hpp>
#include <rowflow/format.hpp>

#include <filesystem>
#include <memory>
#include <optional>

namespace rowflow::test {

/// The folder of the stand-in libraries.
std::filesystem::path stand_ins();

/// This machine as a Jetson, for one case. At its end nothing may be alive, and no rule broken.
class Jetson {
public:
  enum class Gpu { integrated, discrete };

  /// For `cuda`, an integrated GPU answers as a Tegra's. With none, the case is skipped and must
  /// return.
  explicit Jetson(Backend backend, Gpu gpu = Gpu::integrated);
  Jetson(const Jetson&) = delete;
  Jetson& operator=(const Jetson&) = delete;
  ~Jetson();

  explicit operator bool() const { return device_.has_value(); }
  [[nodiscard]] const Device& device() const { return *device_; }

private:
  std::optional<Device> device_;
};

/// Loads the stand-in for libEGL. The real one must not be in the process.
void load_egl_stand_in();

using StandInSurface = std::unique_ptr<void, void (*)(void*)>;

/// The NvBufSurfaceColorFormat, as NVIDIA's header numbers it.
int color_format_of(Format format);

/// A file in memory, which stands in for a dma-buf.
class MemoryFile {
public:
  explicit MemoryFile(std::size_t size);
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  [[nodiscard]] int fd() const { return fd_; }
  [[nodiscard]] std::uint8_t* data() const { return data_; }

private:
  std::size_t size_;
  int fd_;
  std::uint8_t* data_ = nullptr;
};

} // namespace rowflow::test

/// Begins a body that sees `jetson` and `backend`, and makes a case of it on `cpu` and one on
/// `cuda`.
#define JETSON_CASE(name) JETSON_CASE_NUMBERED(name, __COUNTER__)
#define JETSON_CASE_NUMBERED(name, number) JETSON_CASE_WITH_BODY(name, JETSON_BODY(number))
#define JETSON_BODY(number) jetson_case_##number
#define JETSON_CASE_WITH_BODY(name, body)                                                          \
  static void body(const rowflow::test::Jetson& jetson, rowflow::Backend backend);                 \
  TEST_CASE(name " (cpu)") {                                                                       \
    body(rowflow::test::Jetson(rowflow::Backend::cpu), rowflow::Backend::cpu);                     \
  }                                                                                                \
  TEST_CASE(name " (cuda)", "[gpu]") {                                                             \
    if (const rowflow::test::Jetson jetson{rowflow::Backend::cuda}) {                              \
      body(jetson, rowflow::Backend::cuda);                                                        \
    }                                                                                              \
  }                                                                                                \
  static void body([[maybe_unused]] const rowflow::test::Jetson& jetson,                           \
                   [[maybe_unused]] rowflow::Backend backend)
