#include "gpu/yardsticks.hpp"

#include "backends/cuda/cache/cubins.hpp"
#include "backends/cuda/driver/memory.hpp"
#include "common/arithmetic.hpp"
#include "yardstick_source.hpp"

#include <algorithm>

namespace rowflow::bench {
namespace {

#include "gpu/kernels/shapes.cuh"

using detail::divide_up;

constexpr std::size_t kVectorBytes = 16;

std::uint8_t* data(const ImageView& frame) { return frame.planes[0].data; }

} // namespace

std::string yardstick_source() { return kYardstickSource; }

Yardsticks::Yardsticks(const Gpu& gpu) : gpu_(gpu) {
  const Driver& driver = gpu.driver();
  const detail::cuda::Cubins cubins =
      detail::cuda::build_kernels({yardstick_source()}, gpu.architecture(), detail::KernelCache());
  module_ = gpu.context().make(driver.load_module, driver.unload_module, cubins.of.front().data());
}

CUfunction Yardsticks::kernel(const char* name) const {
  CUfunction function = nullptr;
  gpu_.driver().get_function(&function, module_.get(), name);
  return function;
}

Job Yardsticks::limit(std::size_t bytes_read, std::size_t bytes_written) const {
  // A partial last vector stays inside the frame's share of its ring.
  const auto reads = divide_up<std::uint64_t>(bytes_read, kVectorBytes);
  const auto writes = divide_up<std::uint64_t>(bytes_written, kVectorBytes);
  const auto grid = [&](int vectors) {
    const auto blocks = divide_up<std::uint64_t>(std::max(reads, writes), kLimitThreads * vectors);
    return Size{static_cast<int>(blocks), 1};
  };
  constexpr Size kBlock{kLimitThreads, 1};
  if (writes == 0) {
    return [=, function = kernel("read_limit"), blocks = grid(kReadVectors)](From from, To) {
      launch(function, blocks, kBlock, 0, data(from), reads);
    };
  }
  return [=, function = kernel("copy_limit"), blocks = grid(kCopyVectors)](From from, To to) {
    launch(function, blocks, kBlock, 0, data(from), reads, data(to), writes);
  };
}

Job Yardsticks::limit(std::size_t bytes_read, std::size_t bytes_written,
                      const std::shared_ptr<Buffer>& further) const {
  const auto reads = divide_up<std::uint64_t>(bytes_read, kVectorBytes);
  const auto writes = divide_up<std::uint64_t>(bytes_written, kVectorBytes);
  const std::uint64_t more = further->size() / kVectorBytes;
  const auto blocks = static_cast<int>(
      divide_up<std::uint64_t>(std::max({reads, writes, more}), kLimitThreads * kCopyVectors));
  return [=, function = kernel("join_limit")](From from, To to) {
    launch(function, {blocks, 1}, {kLimitThreads, 1}, 0, data(from), reads, further->data(), more,
           data(to), writes);
  };
}

Job Yardsticks::sobel(const char* name) const {
  return [this, function = kernel(name)](From from, To to) {
    const int width = from.info.width;
    const int height = from.info.height;
    launch(function, {divide_up(width, kTileSide), divide_up(height, kBlockRows)},
           {kTileSide, kBlockRows}, 0, data(from), data(to), width, height);
  };
}

std::vector<Peer> Yardsticks::peers(const Case& spec) const {
  if (spec.chain != "sobel" || spec.input.format != Format::gray8) {
    return {};
  }
  return {
      {"global", "a thread per pixel", [this] { return Contender{sobel("sobel_global")}; }},
      {"tiled", "shared tiles with a halo", [this] { return Contender{sobel("sobel_tiled")}; }}};
}

Job Yardsticks::shared_tile(const TileUse& use) const {
  const int pitch = kTileSide + (use.access == TileUse::padded_columns ? 1 : 0);
  const int lane_stride = use.access == TileUse::rows ? 1 : pitch;
  const int row_stride = use.access == TileUse::rows ? pitch : 1;
  const unsigned shared_bytes = use.dynamic ? kTileSide * pitch * sizeof(float) : 0;
  return [=, function = kernel(use.dynamic ? "tile_dynamic" : "tile_static")](From from, To to) {
    const int width = from.info.width;
    const int height = from.info.height;
    launch(function, {divide_up(width, kTileSide), divide_up(height, kTileSide)},
           {kTileSide, kBlockRows}, shared_bytes, data(from), data(to), width, height, lane_stride,
           row_stride);
  };
}

void Yardsticks::echo(const void* rows_in, void* rows_out, const void* from, void* to,
                      std::size_t bytes) const {
  const auto on_gpu = [this](const void* mapped) {
    return detail::cuda::mapped_address(gpu_.driver(), mapped);
  };
  const auto vectors = static_cast<int>(bytes / kVectorBytes);
  launch(kernel("echo_limit"), {1, 1}, {std::min(detail::round_up(vectors, 32), 1024), 1}, 0,
         on_gpu(rows_in), on_gpu(rows_out), on_gpu(from), on_gpu(to), vectors);
}

} // namespace rowflow::bench
